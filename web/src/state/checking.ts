// Checks the text after each edit.

import { batch, computed, signal } from "@preact/signals";
import { describeFailure, Engine } from "../engine/engine";
import type { Outline, PuzzleOutline } from "../wasm/puzzlec";
import { opened, text } from "../work/drafts";

/** Runs no rule, so it answers quickly whatever the puzzle does. */
export const checker = new Engine();

export const checked = signal<Outline & { text: string }>();
/** The latest version whose rules have no error. The board shows it while a mistake is being mended. */
export const sound = signal<PuzzleOutline & { text: string }>();
export const isBroken = computed(() => checked.value !== undefined && !checked.value.puzzle);

const chosenLevel = signal(0);
export const level = computed(() => Math.min(chosenLevel.value, (sound.value?.levels.length ?? 0) - 1));
export const hasLevel = computed(() => level.value >= 0);

export function chooseLevel(index: number): void {
  chosenLevel.value = index;
}

function failure(error: unknown): Outline {
  const problem = { range: { from: 0, to: 0 }, line: 1, isWarning: false, notes: [] };
  return { problems: [{ ...problem, message: describeFailure(error) }], puzzle: undefined };
}

let isChecking = false;

/** Versions that come and go during a check are skipped. */
async function check(): Promise<void> {
  if (isChecking) return;
  isChecking = true;
  while (checked.peek()?.text !== text.peek()) {
    const [version, puzzle] = [text.peek(), opened.peek()];
    const outline = await checker.call((library) => library.outline(version)).catch(failure);
    if (puzzle !== opened.peek()) continue;
    batch(() => {
      checked.value = { ...outline, text: version };
      if (outline.puzzle) sound.value = { ...outline.puzzle, text: version };
    });
  }
  isChecking = false;
}

export function startChecking(): void {
  opened.subscribe(() => {
    checked.value = sound.value = undefined;
    chooseLevel(0);
    void check();
  });
  text.subscribe(() => void check());
}
