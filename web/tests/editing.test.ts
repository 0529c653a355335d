import { expect, test } from "./playground";
import { CORNER, CRATES, level, RULES } from "./puzzles";

test("a mistake is marked where it is, even after text outside ASCII", async ({ app }) => {
  await app.open(`// Café 🐈\n${CRATES}`);
  await app.typeAtEnd("goal heroo on exit");
  await expect(app.problems).toHaveText([/heroo.*did you mean.*hero.*line 29/]);
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText("heroo");
  await expect(app.verdict).toContainText("The code has an error");
  await app.expectPieceAt(1, 1);

  await app.problems.click();
  await expect(app.editor).toBeFocused();
  await app.page.keyboard.insertText("hero");
  await expect(app.problems).toHaveCount(0);
  await expect(app.verdict).toContainText("Shortest solution: 3 moves");
});

test("the text is highlighted", async ({ app }) => {
  await app.open('puzzle "A" extends "sokoban" // why\ntile goal "G"\n' + level("", "@$."));
  await expect(app.editor.locator(".code-keyword")).toHaveText(["puzzle", "tile", "level"]);
  await expect(app.editor.locator(".code-declared")).toHaveText(["goal"]);
  await expect(app.editor.locator(".code-comment")).toHaveText(["// why"]);
  await expect(app.editor.locator(".code-map").first()).toHaveText("@$.");
});

test("completion offers the puzzle's names, with their comments", async ({ app, page }) => {
  await app.open(`// 🐈\n${CRATES}`);
  await app.typeAtEnd("after { adva");
  await expect(page.getByRole("option")).toHaveText(["advance"]);
  await expect(page.locator(".description")).toContainText("Pushes whatever is in the way.");
  await expect(page.getByRole("option")).toBeInViewport();
  await page.getByRole("option").click();
  await app.expectText(`// 🐈\n${CRATES}after { advance`);
});

test("hovering describes a name, and F12 goes to it", async ({ app, page }) => {
  await app.open(CRATES);
  const call = app.editor.locator(".code-call", { hasText: "advance" });
  await call.hover();
  await expect(page.locator(".description")).toHaveText("rule advance(d)Pushes whatever is in the way.");
  await call.click();
  await page.keyboard.press("F12");
  await expect(app.editor.locator(".cm-activeLine")).toContainText("rule advance(d)");
});

test("Format lays the text out", async ({ app }) => {
  await app.open(RULES.replace("  advance(d)", "advance( d )") + CORNER);
  await app.button("Format").click();
  await app.expectText(RULES + CORNER);
});

test("nesting near the language's limits fits the browser's stack", async ({ app }) => {
  const rules = Array.from({ length: 50 }, (_, i) => `rule r${i + 1}(d) { r${i}(d) }\n`).join("");
  const deep = `rule r0(d) { advance(d) }\n${rules}goal ${"(".repeat(45)}true${")".repeat(45)}\n`;
  await app.open(RULES.replace("  advance(d)", "  r50(d)") + deep + CORNER);
  await expect(app.levels).toHaveText(["Corner shortest 3"]);
  await app.press("ArrowRight");
  await app.expectPieceAt(1, 2);
});

test("a file that names another says why it cannot be read", async ({ app }) => {
  await app.open(CRATES);
  await app.typeAtEnd('levels "pack.txt"');
  await expect(app.problems).toHaveText([/cannot read pack.txt: the playground has only this file/]);
});

test("every example opens with no problem in its text", async ({ app, page }) => {
  await page.goto("/");
  const cards = await app.shelf("Examples");
  await expect(cards.last().locator("strong")).not.toBeEmpty();
  const titles = await cards.locator("strong").allTextContents();
  expect(titles).toContain("Sokoban");
  for (const [index, title] of titles.entries()) {
    await cards.nth(index).click();
    await expect(app.title).toHaveText(title);
    await expect(app.problems).toHaveCount(0);
    await app.button("Puzzles").click();
  }
  await expect(page.getByRole("list", { name: "Yours" })).toHaveCount(0);
});

test("a new puzzle can be solved", async ({ app, page }) => {
  await page.goto("/");
  await app.button("New").click();
  await expect(app.title).toHaveText("Starter");
  await app.button("Show solution").click();
  await expect(app.status).toHaveText("Solved, and nothing is shorter!");
});
