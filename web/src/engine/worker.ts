// The library, on a thread of its own. Each request brings the text that it is about.

import { expose } from "comlink";
import { type Action, examples, type Frame, Game, initSync, Source, type Stroke } from "../wasm/puzzlec";

export type Turn = Frame | { refusal: string };

let checked: { text: string; source: Source } | undefined;
let game: Game | undefined;

function source(text: string): Source {
  if (checked?.text !== text) {
    checked?.source.free();
    checked = { text, source: new Source(text) };
  }
  return checked.source;
}

/** A game throws text for a fault of the puzzle's. Anything else is a fault of ours. */
function turn(take: () => Turn): Turn {
  try {
    return take();
  } catch (thrown) {
    if (typeof thrown === "string") return { refusal: thrown };
    throw thrown;
  }
}

const library = {
  start: (module: WebAssembly.Module) => void initSync({ module }),
  examples,
  outline: (text: string) => source(text).outline(),
  complete: (text: string, at: number) => source(text).complete(at),
  describe: (text: string, at: number) => source(text).describe(at),
  definition: (text: string, at: number) => source(text).definition(at),
  format: (text: string) => source(text).format(),
  cover: (text: string) => source(text).cover(),
  sketch: (text: string, level: number) => source(text).sketch(level),
  copyLevel: (text: string, level: number) => source(text).copyLevel(level),
  paint: (text: string, level: number, onGoal: boolean, strokes: Stroke[]) =>
    source(text).paint(level, onGoal, strokes),
  solve: (
    text: string,
    level: number,
    seconds: number,
    onProgress: (bound: number, states: number) => void,
  ) => source(text).solve(level, seconds, onProgress),
  openGame: (text: string, level: number) =>
    turn(() => {
      game?.free();
      game = undefined;
      game = new Game(source(text), level);
      // With a piece picked from the start, the first click on it would let it go.
      return game.act({ input: "cancel" });
    }),
  act: (action: Action) => turn(() => game?.act(action) ?? { refusal: "no level is open" }),
};

export type Library = typeof library;

expose(library);
