// The level in play.

import { computed, signal } from "@preact/signals";
import { describeFailure, Engine, Stopped } from "../engine/engine";
import type { Turn } from "../engine/worker";
import type { Action, Glide, Route } from "../wasm/puzzlec";
import { level, sound } from "./checking";

export const SPEEDS = [1, 2, 4, 0.5];
const PAUSE_BETWEEN_MOVES_MS = 170;

/** The author's rules run here, and may take any time. */
const player = new Engine();

export const turn = signal<Turn>();
export const frame = computed(() => (turn.value && "picture" in turn.value ? turn.value : undefined));
/** Whether the frame is still that of another version or level. */
export const isOpening = signal(false);
export const speed = signal(1);

/** Set while the moves ahead are being played one after another. */
const animation = signal<object>();
export const isAnimating = computed(() => animation.value !== undefined);

export function glideMs(glide: Glide | undefined): number {
  const pace = isAnimating.peek() ? speed.peek() : 1;
  return glide ? Math.min(110 * Math.sqrt(Math.max(glide.distance, 1)), 450) / pace : 0;
}

async function take(request: Promise<Turn>): Promise<void> {
  try {
    turn.value = await request;
  } catch (error) {
    if (error instanceof Stopped) return;
    turn.value = { refusal: describeFailure(error) };
  }
  isOpening.value = false;
}

function send(action: Action): Promise<void> {
  return take(player.call((library) => library.act(action)));
}

export function pause(): void {
  animation.value = undefined;
}

export function act(action: Action): Promise<void> {
  pause();
  return send(action);
}

/** Plays the moves ahead, after `first` if there is one. */
export async function animate(first?: Action): Promise<void> {
  const own = (animation.value = {});
  const isAtEnd = () => frame.peek()?.played === frame.peek()?.length;
  const opening = first ?? (isAtEnd() ? { seek: 0 } : { skip: 1 });
  await send(opening);
  while (animation.peek() === own && !isAtEnd()) {
    const wait = glideMs(frame.peek()?.glide) + PAUSE_BETWEEN_MOVES_MS / speed.peek();
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (animation.peek() === own) await send({ skip: 1 });
  }
  if (animation.peek() === own) pause();
}

export function showRoute(route: Route): void {
  void animate({ follow: route });
}

export function openLevel(): void {
  const [puzzle, index] = [sound.peek(), level.peek()];
  pause();
  if (player.isBusy) player.stop();
  isOpening.value = puzzle !== undefined && index >= 0;
  if (puzzle && index >= 0) void take(player.call((library) => library.openGame(puzzle.text, index)));
  else turn.value = undefined;
}

export function startPlaying(): void {
  const version = computed(() => sound.value?.text);
  computed(() => [version.value, level.value]).subscribe(openLevel);
}
