// Painting on the board. It only ever edits the text, so the editor's undo covers it.

import { computed, effect, signal } from "@preact/signals";
import { applyChange } from "../editor/editor";
import type { Brush, Sketch, Stroke } from "../wasm/puzzlec";
import { opened, text } from "../work/drafts";
import { checker, chooseLevel, level, sound } from "./checking";
import { reportFailure } from "./notices";

export const isPainting = signal(false);
export const sketch = signal<Sketch>();
export const drawn = computed(() => (sketch.value && "map" in sketch.value ? sketch.value : undefined));

export const wantsGoal = signal(false);
export const isOnGoal = computed(() => wantsGoal.value && drawn.value?.goal !== undefined);

const chosenBrush = signal<Brush>();
export const brush = computed(() => {
  const [brushes, chosen] = [drawn.value?.brushes ?? [], chosenBrush.value];
  const same = brushes.find(({ glyph, isFence }) => glyph === chosen?.glyph && isFence === chosen.isFence);
  return same ?? brushes.find(({ erases }) => !erases);
});

export function chooseBrush(chosen: Brush): void {
  chosenBrush.value = chosen;
}

let lastStroke = Promise.resolve();

/** Each call waits for the last, since it needs the text that the last one left. */
export function paint(...strokes: Stroke[]): void {
  const [puzzle, index, onGoal] = [opened.peek(), level.peek(), isOnGoal.peek()];
  lastStroke = lastStroke
    .then(async () => {
      const version = text.peek();
      if (opened.peek() !== puzzle) return;
      applyChange(version, await checker.call((library) => library.paint(version, index, onGoal, strokes)));
    })
    .catch(reportFailure);
}

/** Adds a copy of the level at the end, to paint on. */
export async function addLevel(): Promise<void> {
  const [version, index, count] = [text.peek(), level.peek(), sound.peek()?.levels.length ?? 0];
  const change = await checker.call((library) => library.copyLevel(version, index)).catch(reportFailure);
  if (change && applyChange(version, change)) {
    chooseLevel(count);
    isPainting.value = true;
  }
}

export function startPainting(): void {
  opened.subscribe(() => (isPainting.value = false));
  effect(() => {
    const [puzzle, index] = [sound.value, level.value];
    if (!puzzle || index < 0) {
      sketch.value = undefined;
      return;
    }
    checker
      .call((library) => library.sketch(puzzle.text, index))
      .then((made) => (sketch.value = made), reportFailure);
  });
}
