import { readFile } from "node:fs/promises";
import { expect, linkTo, Playground, test } from "./playground";
import { CRATES, level, RULES } from "./puzzles";

async function openFile({ page }: Playground, name: string, buffer: Buffer): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await (await chooser).setFiles({ name, mimeType: "text/plain", buffer });
}

test("work survives a reload, broken or not", async ({ app, page }) => {
  await app.open(CRATES);
  await app.typeAtEnd("half a thought (");
  await page.reload();
  await app.expectText(`${CRATES}half a thought (`);
});

test("opening an example, a link, a file or a new puzzle keeps the work that was open", async ({
  app,
  page,
}) => {
  await app.open(CRATES);
  await app.typeAtEnd("// mine");
  await (await app.shelf("Examples")).filter({ hasText: "Sokoban" }).click();
  await expect(app.title).toHaveText("Sokoban");
  await app.typeAtEnd("// also mine");
  await page.goto(linkTo(CRATES.replace("Crates", "Linked")));
  await expect(app.title).toHaveText("Linked");
  await openFile(app, "filed.pz", Buffer.from(CRATES.replace("Crates", "Filed")));
  await expect(app.title).toHaveText("Filed");
  await app.button("New").click();
  await expect(app.title).toHaveText("Starter");

  await page.reload();
  const drafts = await app.shelf("Yours");
  await expect(drafts.locator("strong")).toHaveText(["Filed", "Linked", "Sokoban", "Crates"]);
  await drafts.last().click();
  await app.expectText(`${CRATES}// mine`);
});

test("two tabs that edit one puzzle keep both versions", async ({ app, page, context }) => {
  await app.open(CRATES);
  const other = new Playground(await context.newPage());
  await other.page.goto("/");
  await other.typeAtEnd("// second");
  await page.bringToFront();
  await app.typeAtEnd("// first");
  await Promise.all([page.reload(), other.page.reload()]);
  await app.expectText(`${CRATES}// first`);
  await other.expectText(`${CRATES}// second`);
});

test("deleting a puzzle can be undone", async ({ app }) => {
  await app.open(CRATES);
  await app.button("New").click();
  const drafts = await app.shelf("Yours");
  await app.button("Delete").click();
  await expect(drafts).toHaveCount(0);
  await app.page.getByRole("dialog").getByRole("button", { name: "Undo" }).click();
  await drafts.click();
  await app.expectText(CRATES);
});

test("with no storage, the page warns and still keeps what was open", async ({ app, page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await app.open(CRATES);
  await app.typeAtEnd("// mine");
  await expect(page.getByRole("alert")).toContainText("cannot store your work");
  await app.button("New").click();
  await (await app.shelf("Yours")).click();
  await app.expectText(`${CRATES}// mine`);
});

test("a file is opened as Windows saves it, and saved under its name", async ({ app, page }) => {
  const text = `// Café 🐈\n${CRATES}`;
  await page.goto("/");
  await openFile(app, "mine.pz", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(app.levels).toHaveText(["Corner shortest 3", "Walled unsolvable"]);
  const saving = page.waitForEvent("download");
  await app.button("Save").click();
  const saved = await saving;
  expect(saved.suggestedFilename()).toBe("mine.pz");
  expect(await readFile(await saved.path(), "utf8")).toBe(text);
});

test("a file that is no text, or too large, is refused", async ({ app, page }) => {
  await app.open(CRATES);
  await openFile(app, "photo.png", Buffer.from([0x89, 0x50, 0xff]));
  await expect(page.getByRole("alert")).toContainText("Cannot open photo.png: it is not text");
  await openFile(app, "huge.pz", Buffer.alloc(2 << 20, " "));
  await expect(page.getByRole("alert")).toContainText("limit of 1 MB");
  await app.expectText(CRATES);
});

test("a link carries the puzzle and its level to another browser", async ({ app, page, browser }) => {
  await app.open(CRATES);
  await app.typeAtEnd("// Café 🐈");
  await app.levels.last().click();
  await app.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  const friend = new Playground(await browser.newPage());
  await friend.page.goto(link);
  await friend.expectText(`${CRATES}// Café 🐈`);
  await expect(friend.verdict).toContainText("Unsolvable");
  await friend.page.close();
});

// Never change this link: ones like it are in people's hands.
test("a link of version 1 opens", async ({ app, page }) => {
  await page.goto(
    "/#v=1&level=1&code=eJwrKK2qyklVUAopOryiWCExLzkzNU9JIbWiJDUvpVhBqTg_Oz8pMU-JKye1LDVHQUlJiUtBwUFFj0sBzAYAv9AS6w",
  );
  await expect(app.title).toHaveText("Très ancien");
  await expect(app.levels).toHaveText(["Level 1 shortest 1"]);
});

test("a bad link is refused, and the work stays", async ({ app, page }) => {
  await app.open(CRATES);
  for (const [link, reason] of [
    [linkTo(RULES).slice(0, -9), "cut short"],
    ["/#v=1&code=%", "damaged"],
    ["/#v=2&code=", "newer version"],
    [linkTo(Buffer.alloc(50 << 20, " ")), "limit of 1 MB"],
  ] as const) {
    await page.goto(link);
    await expect(page.getByRole("alert")).toContainText(reason);
    await app.expectText(CRATES);
  }
});

test("text from a link stays text", async ({ app, page }) => {
  const markup = "</title></svg><b id=loose>&amp;";
  const rules = RULES.replace("Crates", markup).replace("  advance(d)", `  label = "${markup}"; advance(d)`);
  await app.open(
    `// ${markup}\n${rules}piece cat "C" icon "<b>" color "${markup}"\n${level(`"${markup}"`, "C@G")}`,
  );
  await app.press("ArrowRight");
  await expect(app.title).toHaveText(markup);
  await expect(app.levels).toHaveText([`${markup} shortest 1`]);
  await expect(app.moves).toHaveText([markup]);
  await expect(app.problems).toContainText([markup]);
  await expect(app.board.locator("text")).toHaveText(["<b>"]);
  await expect((await app.shelf("Yours")).locator("strong")).toHaveText(markup);
  await expect(page.locator("b, #loose")).toHaveCount(0);
});
