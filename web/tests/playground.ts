// The page, as the tests drive it. Every test also fails on a script error or an outside request.

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { deflateSync } from "node:zlib";

export function linkTo(text: string | Buffer): string {
  return `/#v=1&code=${deflateSync(text).toString("base64url")}`;
}

export class Playground {
  readonly editor: Locator;
  readonly board: Locator;
  readonly levels: Locator;
  readonly verdict: Locator;
  readonly status: Locator;
  readonly problems: Locator;
  readonly moves: Locator;
  readonly title: Locator;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: "Puzzle source" });
    this.board = page.getByRole("application");
    this.levels = page.getByRole("list", { name: "Levels" }).getByRole("button");
    this.verdict = page.getByRole("region", { name: "Verdict" });
    this.status = page.getByRole("status", { name: "Game status" });
    this.problems = page.getByRole("list", { name: "Problems" }).getByRole("button");
    this.moves = page.getByRole("list", { name: "Moves" }).getByRole("button");
    this.title = page.getByRole("heading", { level: 1 });
  }

  /** Loads the page anew with a puzzle, and waits for its board. */
  async open(text: string): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(linkTo(text));
    await expect(this.board.locator(".picture svg")).toBeVisible();
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async typeAtEnd(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
  }

  async replaceText(text: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** The text in the editor, as far as it is on screen. */
  text(): Promise<string> {
    return this.editor.evaluate((editor) => {
      const copy = editor.cloneNode(true) as HTMLElement;
      copy.querySelectorAll(".badge").forEach((badge) => badge.remove());
      return Array.from(copy.querySelectorAll(".cm-line"), (line) => line.textContent).join("\n");
    });
  }

  async expectText(text: string): Promise<void> {
    await expect.poll(() => this.text()).toBe(text);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.board.press(key);
  }

  /** Where the middle of a cell is on the page. */
  point(row: number, col: number): Promise<{ x: number; y: number }> {
    return this.board.locator(".cells").evaluate(
      (cells: SVGGElement, at) => {
        const { x, y } = DOMPoint.fromPoint(at).matrixTransform(cells.getScreenCTM() ?? undefined);
        return { x, y };
      },
      { x: col + 0.5, y: row + 0.5 },
    );
  }

  async click(row: number, col: number, button: "left" | "right" = "left"): Promise<void> {
    const { x, y } = await this.point(row, col);
    await this.page.mouse.click(x, y, { button });
  }

  async drag(from: [number, number], to: [number, number]): Promise<void> {
    const [start, end] = [await this.point(...from), await this.point(...to)];
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y);
    await this.page.mouse.up();
  }

  /** Waits until the first piece is drawn on this cell. */
  async expectPieceAt(row: number, col: number): Promise<void> {
    const transform = `translate(${col * 100} ${row * 100}) scale(1)`;
    await expect(this.board.locator("[data-piece]").first()).toHaveAttribute("transform", transform);
  }

  /** Opens the gallery, and gives the cards on one shelf. */
  async shelf(name: "Yours" | "Examples"): Promise<Locator> {
    await this.button("Puzzles").click();
    return this.page.getByRole("list", { name }).getByRole("listitem");
  }
}

export const test = base.extend<{ app: Playground }>({
  app: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== baseURL) faults.push(`a request for ${request.url()}`);
    });
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
