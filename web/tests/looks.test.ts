import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./playground";
import { CRATES, level } from "./puzzles";

for (const colorScheme of ["light", "dark"] as const) {
  test(`the ${colorScheme} theme passes the accessibility checks, contrast included`, async ({
    app,
    page,
  }) => {
    const violations = async () =>
      (await new AxeBuilder({ page }).analyze()).violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => [id, html, failureSummary]),
      );
    await page.emulateMedia({ colorScheme });
    await app.open(CRATES + level("expect 9", "@G"));
    await app.button("Show solution").click();
    await expect(app.status).toContainText("Solved");
    expect(await violations()).toEqual([]);
    await app.levels.last().click();
    await app.button("Paint").click();
    expect(await violations()).toEqual([]);
    await expect((await app.shelf("Examples")).last().locator("strong")).not.toBeEmpty();
    expect(await violations()).toEqual([]);
  });
}

test("the chosen theme outlasts a reload", async ({ app, page }) => {
  await app.open(CRATES);
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await app.button("Switch theme").click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(23, 26, 33)");
});
