// Keys and gestures, as the library's inputs. What they do in a game is for the library to say.

import { goToLevel } from "../editor/editor";
import { level, sound } from "../state/checking";
import { act, frame } from "../state/playing";
import type { Action, Picture } from "../wasm/puzzlec";
import { cellAt, type Point } from "./Board";

const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  KeyW: [-1, 0],
  KeyS: [1, 0],
  KeyA: [0, -1],
  KeyD: [0, 1],
};

const ACTIONS: Partial<Record<string, Action>> = {
  " ": { input: "wait" },
  enter: { input: "confirm" },
  escape: { input: "cancel" },
  ".": { input: "next" },
  ",": { input: "previous" },
  u: { skip: -1 },
  z: { skip: -1 },
  backspace: { skip: -1 },
  y: { skip: 1 },
  r: { seek: 0 },
};

const TYPED_INTO = ".code-pane, dialog, input, .trace";

export function stepLevel(by: number): void {
  const count = sound.peek()?.levels.length ?? 1;
  goToLevel((level.peek() + by + count) % count);
}

function actionOf({ key, code, shiftKey }: KeyboardEvent): Action | undefined {
  const arrow = ARROWS[code];
  if (arrow) return { input: shiftKey ? { cursor: arrow } : { arrow } };
  return /^[1-9]$/.test(key) ? { input: { option: Number(key) - 1 } } : undefined;
}

/** The board takes the keys that nothing else on the page has a use for. */
export function onKey(event: KeyboardEvent, board: HTMLElement): void {
  const key = event.key.toLowerCase();
  const takers = key === "enter" || key === " " ? `${TYPED_INTO}, button` : TYPED_INTO;
  if (event.target instanceof Element && event.target.closest(takers)) return;
  if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
  const action = ACTIONS[key] ?? actionOf(event);
  if (key === "n" || (key === "enter" && frame.peek()?.isWon)) stepLevel(1);
  else if (key === "p") stepLevel(-1);
  else if (action) void act(action);
  else return;
  event.preventDefault();
  board.focus();
}

export function onTap(point: Point, picture: Picture): void {
  const cell = cellAt(point, picture);
  void act({ input: cell ? { click: cell } : "cancel" });
}

/** A swipe is an arrow. Where pieces must be picked, it first picks the one that it starts on. */
export async function onSwipe(from: Point, to: Point, picture: Picture): Promise<void> {
  const [start, prompt] = [cellAt(from, picture), frame.peek()?.prompt];
  if (start && prompt?.picks && !prompt.picked.some((cell) => cell.join() === start.join())) {
    await act({ input: { click: start } });
  }
  const [rows, cols] = [to[0] - from[0], to[1] - from[1]];
  const isUpright = Math.abs(rows) > Math.abs(cols);
  const now = frame.peek()?.prompt;
  if (now?.steers) await act({ input: { arrow: isUpright ? [Math.sign(rows), 0] : [0, Math.sign(cols)] } });
  else if (now?.picked.length) onTap(to, picture);
}
