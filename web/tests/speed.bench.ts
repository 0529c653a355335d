// Prints the figures in docs/playground.md.

import { readFileSync } from "node:fs";
import { expect, test } from "./playground";
import { level } from "./puzzles";

const ROUNDS = 5;
const KEYSTROKE_MS = 200;

test("from a keystroke to its diagnostics", async ({ app, page }) => {
  await page.goto("/");
  await expect(app.editor).toBeVisible();
  const delays: number[] = [];
  await page.exposeFunction("noteDelay", (ms: number) => delays.push(ms));
  await page.getByRole("status", { name: "Problem count" }).evaluate((count) => {
    let pressed: number | undefined;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { capture: true });
    new MutationObserver(() => {
      if (pressed) (Reflect.get(window, "noteDelay") as (ms: number) => void)(performance.now() - pressed);
      pressed = undefined;
    }).observe(count, { childList: true, characterData: true, subtree: true });
  });
  const cards = await app.shelf("Examples");
  await expect(cards.first()).toBeVisible();
  const games = await cards.all();
  for (const card of games) {
    await card.click();
    await app.editor.press("ControlOrMeta+End");
    // One key makes a mistake, and the next mends it.
    for (let key = 0; key < 2 * ROUNDS; key++) {
      await page.keyboard.press(key % 2 === 0 ? "?" : "Backspace");
      await page.waitForTimeout(KEYSTROKE_MS);
    }
    await app.button("Puzzles").click();
  }
  expect(delays).toHaveLength(2 * ROUNDS * games.length);
  delays.sort((a, b) => a - b);
  const at = (share: number) => delays[Math.ceil(share * delays.length) - 1]?.toFixed(1) ?? "";
  console.log(
    `${delays.length} keys: median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms, worst ${at(1)} ms`,
  );
});

const read = (name: string) => readFileSync(new URL(`../../benches/packs/${name}`, import.meta.url), "utf8");
const ROOM = "##########|#@       #|# $ $ $  #|#   $ $  #|#        #|#   ##   #|#...##.. #|##########";
const SOKOBAN = {
  "one long search": { maps: [ROOM.split("|")], answers: ["46"] },
  "the benchmark's pack": {
    maps: read("sokoban.txt")
      .split(/\n\s*\n/)
      .map((entry) => entry.split("\n").filter((row) => /^[ #]*#/.test(row)))
      .filter((rows) => rows.length > 0),
    answers: read("sokoban.answers").trim().split("\n"),
  },
};

for (const [name, { maps, answers }] of Object.entries(SOKOBAN)) {
  test(`states a second on Sokoban: ${name}`, async ({ app }) => {
    let [states, seconds] = [0, 0];
    for (const [index, rows] of maps.entries()) {
      await app.open('puzzle "Bench" extends "sokoban"\n' + level("", ...rows));
      const answer = answers[index] === "-1" ? "unsolvable" : `shortest ${answers[index] ?? ""}`;
      await expect(app.levels).toHaveText([`Level 1 ${answer}`]);
      const exact = await app.verdict.locator("[title*=states]").getAttribute("title");
      const [found = NaN, took = NaN] = exact?.match(/[\d.]+/g)?.map(Number) ?? [];
      [states, seconds] = [states + found, seconds + took];
    }
    console.log(
      `${states} states in ${seconds.toFixed(2)} s: ${(states / seconds / 1e6).toFixed(2)} million a second`,
    );
  });
}
