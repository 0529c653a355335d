// How results are put into words.

import type { Proof } from "../wasm/puzzlec";
import { problemsOf, type Result } from "./solving";

export type Tone = "good" | "bad" | "warn" | "busy";

export interface Summary {
  tone: Tone;
  text: string;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function count(number: number, noun: string): string {
  const digits = number < 100_000 ? number.toLocaleString("en") : compact.format(number);
  return `${digits} ${noun}${number === 1 ? "" : "s"}`;
}

export function effort({ states, seconds }: Proof): string {
  const time = seconds < 1 ? `${Math.ceil(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
  return `${count(states, "state")} in ${time}`;
}

/** A few words, to stand beside a level. */
export function summarize(result: Result): Summary {
  if (result.state === "failed") return { tone: "bad", text: "error" };
  if (result.state === "solving") {
    return { tone: "busy", text: result.bound > 0 ? `solving, ≥ ${result.bound}` : "solving" };
  }
  const { answer, claims } = result.proof;
  if (answer.type === "error") return { tone: "bad", text: "error" };
  if (answer.type === "cut") return { tone: "warn", text: `${answer.limit} limit, ≥ ${answer.bound}` };
  const text = answer.type === "solved" ? `shortest ${answer.cost}` : "unsolvable";
  if (problemsOf(result.proof).length > 0) return { tone: "bad", text: `${text}, claim fails` };
  if (claims.some(({ limit }) => limit)) return { tone: "warn", text: `${text}, claim undecided` };
  return { tone: answer.type === "solved" || claims.length > 0 ? "good" : "bad", text };
}
