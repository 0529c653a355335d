import { expect, test } from "./playground";
import { CRATES, level, RULES } from "./puzzles";

test("keys move, undo, redo and restart", async ({ app }) => {
  await app.open(CRATES);
  await app.press("ArrowRight", "d");
  await app.expectPieceAt(1, 3);
  await app.press("z");
  await app.expectPieceAt(1, 2);
  await app.press("y");
  await app.expectPieceAt(1, 3);
  await app.press("r");
  await app.expectPieceAt(1, 1);
});

test("a move after an undo takes the place of those ahead", async ({ app }) => {
  await app.open(CRATES);
  await app.press("ArrowRight", "ArrowRight", "z", "ArrowLeft");
  await expect(app.moves).toHaveText(["right", "left"]);
});

test("a win is compared with the best, and leads to the next level", async ({ app }) => {
  await app.open(CRATES);
  await app.press("ArrowRight", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowDown");
  await expect(app.status).toHaveText("Solved, 2 over the best.");
  await app.button("Next level").click();
  await expect(app.verdict).toContainText("Unsolvable");
  await expect(app.moves).toHaveCount(0);
  await app.page.keyboard.press("ArrowRight");
  await expect(app.status).toContainText("Refused right");
});

test("a refused move names the line that refused it", async ({ app, page }) => {
  await app.open(CRATES);
  await app.press("ArrowDown");
  await expect(app.status).toContainText("Refused down");
  await page.getByRole("list", { name: "Rule trace" }).getByRole("button").last().click();
  await expect(app.editor.locator(".cm-activeLine")).toContainText("lose if hero on pit");
  await app.expectPieceAt(1, 1);
});

test("the mouse picks cells and drags pieces", async ({ app }) => {
  await app.open('puzzle "A" extends "pegs"\n' + level("", "oo.o."));
  await app.click(0, 0);
  await expect(app.board.locator(".picked")).toHaveCount(1);
  await app.click(0, 2);
  await expect(app.moves).toHaveCount(1);
  await app.drag([0, 2], [0, 4]);
  await expect(app.status).toContainText("Solved");
});

test("moves that no arrow stands for are buttons", async ({ app }) => {
  await app.open(RULES + "move leap { hero.at = exit }\n" + level("", "@#G"));
  await app.page.getByRole("button", { name: "leap" }).click();
  await app.expectPieceAt(0, 2);
});

test("the cursor in a map chooses that level", async ({ app }) => {
  await app.open(CRATES);
  await app.editor.getByText("#@#G#").click();
  await expect(app.levels.last()).toHaveAttribute("aria-current", "true");
});

test("a map too large to draw is still solved", async ({ app }) => {
  await app.open(CRATES + level('"Wide"', "@G" + "#".repeat(5000)));
  await app.levels.last().click();
  await expect(app.status).toContainText("over 4096 cells is solved but not drawn");
  await expect(app.levels.last()).toHaveText("Wide shortest 1");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true });

  test("taps and swipes move, and the code is a tab away", async ({ app, page, context }) => {
    await app.open(CRATES);
    const { x, y } = await app.point(1, 2);
    await page.touchscreen.tap(x, y);
    await app.expectPieceAt(1, 2);

    const screen = await context.newCDPSession(page);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x + 60, y }] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await app.expectPieceAt(1, 3);

    await expect(app.editor).toBeHidden();
    await app.button("Code").tap();
    await expect(app.editor).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
