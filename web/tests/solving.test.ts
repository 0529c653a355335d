import { expect, test } from "./playground";
import { CORNER, CRATES, HARD, level, RULES } from "./puzzles";

test("every level is solved again after an edit", async ({ app }) => {
  await app.open(CRATES);
  await expect(app.levels).toHaveText(["Corner shortest 3", "Walled unsolvable"]);
  await expect(app.editor.locator(".badge")).toHaveText(["shortest 3", "unsolvable"]);
  await app.replaceText(CRATES.replace('"#" solid', '"#"'));
  await expect(app.levels).toHaveText(["Corner shortest 3", "Walled shortest 2"]);
});

test("a false claim is shown with a counter-example", async ({ app }) => {
  await app.open(RULES + level('"Open" expect 2, unique', "@.", ".G") + level("expect unsolvable", "@#G"));
  await expect(app.levels).toHaveText(["Open shortest 2, claim fails", "Level 2 unsolvable"]);
  await expect(app.verdict).toContainText("expect unique fails: there are 2 shortest solutions");
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText("unique");
  await app.button("Show").click();
  await expect(app.moves).toHaveText(["down", "right"]);
  await app.button("Show another").click();
  await expect(app.moves).toHaveText(["right", "down"]);
});

test("a mistake in one map costs no other level", async ({ app }) => {
  await app.open(RULES + CORNER + level('"Typo"', "@%G"));
  await expect(app.levels).toHaveText(["Corner shortest 3", "Typo error"]);
  await expect(app.problems).toHaveText([/% is not a glyph of Crates/]);
  await app.levels.last().click();
  await expect(app.status).toContainText("Cannot play: line 24, column 4");
});

test("a rule error comes with the moves that lead to it", async ({ app }) => {
  await app.open(RULES + "var fuel: 0..2 = 2\nafter { fuel -= 1 }\n" + level("", "@..G"));
  await expect(app.verdict).toContainText("Error in line 18");
  await app.button("Show moves").click();
  await expect(app.page.getByText("fuel = 0", { exact: true })).toBeVisible();
});

test("a hard level holds up neither the page nor the others, and ends at a limit", async ({ app }) => {
  await app.open(HARD);
  await expect(app.levels).toHaveText([/^Huge solving/, "Tiny shortest 1"]);
  await app.press("ArrowDown");
  await expect(app.moves).toHaveCount(1);
  await expect(app.levels.first()).toHaveText(/^Huge (time|memory) limit, ≥ \d+$/);
  await expect(app.verdict).toContainText("No solution costs less than");
});

test("an edit ends the search of the old text", async ({ app, page }) => {
  await app.open(HARD);
  await expect(app.levels).toHaveText([/^Huge solving/, "Tiny shortest 1"]);
  const solver = page.workers().at(-1);
  await app.typeAtEnd("?");
  await expect.poll(() => page.workers()).not.toContain(solver);
  await expect(app.levels.first()).not.toContainText("limit");
  await app.replaceText(CRATES);
  await expect(app.levels).toHaveText(["Corner shortest 3", "Walled unsolvable"]);
});

test("a long file is solved up to the limit on levels, and says so", async ({ app }) => {
  await app.open(RULES + level("", "@G").repeat(999) + level('"Last"', "@.G") + CORNER);
  await expect(app.problems).toHaveText([/shows only the first 1000 levels/]);
  await expect(app.page.locator(".levels li").last()).toHaveText("Last shortest 2");
});

test("a solution is animated, and can be stepped through beside its trace", async ({ app, page }) => {
  await app.open(CRATES);
  await app.button("Show solution").click();
  await expect(app.status).toHaveText("Solved, and nothing is shorter!");
  await expect(app.moves).toHaveText(["right", "right", "down"]);
  await app.expectPieceAt(2, 3);

  await app.moves.first().click();
  await app.expectPieceAt(1, 2);
  await app.button("Redo").click();
  await app.expectPieceAt(1, 3);
  const trace = page.getByRole("list", { name: "Rule trace" });
  await expect(trace).toContainText(/hero r\dc\d moves to r\dc\d go › advance › push.*line 10/);
  await expect(app.editor.locator(".traced")).toHaveText([/^rule advance/]);

  await page.getByRole("slider").fill("0");
  await app.expectPieceAt(1, 1);
  await app.button("Animate").click();
  await app.expectPieceAt(2, 3);
});
