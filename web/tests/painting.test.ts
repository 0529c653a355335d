import { expect, test } from "./playground";
import { CORNER, level, RULES } from "./puzzles";

test("painting edits the map in the text, and the level is solved again", async ({ app }) => {
  const text = (...rows: string[]) => `// 🐈\n${RULES}${level('"Room"', ...rows)}`;
  await app.open(text("@...", "....", "G..."));
  await app.button("Paint").click();
  await app.button("wall").click();
  await app.drag([1, 0], [1, 3]);
  await app.expectText(text("@...", "####", "G..."));
  await expect(app.levels).toHaveText(["Room unsolvable"]);

  await app.click(1, 3, "right");
  await app.expectText(text("@...", "###.", "G..."));
  await expect(app.levels).toHaveText(["Room shortest 8"]);
});

test("a map is resized, and painting is undone like any edit", async ({ app }) => {
  await app.open(RULES + CORNER);
  await app.button("Paint").click();
  await app.button("Add a column").click();
  await app.expectText(RULES + level('"Corner"', "######", "#@...#", "#O#G.#", "######"));
  await app.button("Undo").click();
  await app.expectText(RULES + CORNER);
});

test("a level that its rules refuse can still be painted", async ({ app }) => {
  await app.open(RULES + level("", "@@G"));
  await expect(app.levels).toHaveText(["Level 1 error"]);
  await app.button("Paint").click();
  await app.button("floor").click();
  await app.click(0, 1);
  await expect(app.levels).toHaveText(["Level 1 shortest 2"]);
});

test("fences are painted between cells", async ({ app }) => {
  const text = (...rows: string[]) => 'puzzle "A" extends "theseus"\n' + level("", "+-+-+", ...rows, "+-+-+");
  await app.open(text("|T X|", "+ + +", "|M  |"));
  await app.button("Paint").click();
  await app.button("fence").click();
  await app.click(0.5, 0);
  await app.click(1, 0.5);
  await app.expectText(text("|T X|", "+-+ +", "|M| |"));
});

test("the goal map is painted too", async ({ app }) => {
  const text = (goal: string) => 'puzzle "A" extends "sliding"\n' + level("", "1..", "=>", goal);
  await app.open(text(".1."));
  await app.button("Paint").click();
  await app.button("Goal").click();
  await app.click(0, 2);
  await app.click(0, 1, "right");
  await app.expectText(text("..1"));
  await expect(app.levels).toHaveText(["Level 1 shortest 2"]);
});

test("a new level starts as a copy, ready to paint", async ({ app }) => {
  await app.open(RULES + CORNER);
  await app.button("Add a level").click();
  await expect(app.levels.last()).toHaveAttribute("aria-current", "true");
  await expect(app.levels).toHaveCount(2);
  await app.button("wall").click();
  await app.click(1, 2);
  await expect(app.levels).toHaveText(["Corner shortest 3", "Level 2 unsolvable"]);
});
