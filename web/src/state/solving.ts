// Solves every level after each edit.

import { computed, signal } from "@preact/signals";
import { proxy } from "comlink";
import { describeFailure, Engine } from "../engine/engine";
import type { Problem, Proof } from "../wasm/puzzlec";
import { text } from "../work/drafts";
import { checked, level, sound } from "./checking";

/** Each level first gets a glance, so that a hard one does not hold up the easy ones. */
const SECONDS = { glance: 0.3, usual: 10, long: 300 };
/** No worker is started between quick keystrokes. */
const PAUSE_MS = 150;

export type Result =
  | { state: "solving"; bound: number; states: number }
  | { state: "done"; proof: Proof; canGoOn: boolean }
  | { state: "failed"; message: string };

export const UNSTARTED: Result = { state: "solving", bound: 0, states: 0 };

/** Each level's result, and the version of the text that it is about. */
export const results = signal<{ text?: string; result: Result }[]>([]);

/** The result for the text as it stands, if there is one yet. */
export function currentResult(index: number): Result | undefined {
  const found = results.value[index];
  return found?.text === text.value ? found.result : undefined;
}

export function problemsOf({ answer, claims }: Proof): Problem[] {
  return answer.type === "error" ? [answer.problem] : claims.flatMap((claim) => claim.problem ?? []);
}

/** What the checker and the solver have found, each thing once. Absent while the text is being checked. */
export const problems = computed(() => {
  if (checked.value?.text !== text.value) return undefined;
  const solved = results.value.flatMap(({ text: version, result }) =>
    version === text.value && result.state === "done" ? problemsOf(result.proof) : [],
  );
  const all = [...checked.value.problems, ...solved];
  return [...new Map(all.map((found) => [`${found.range.from} ${found.message}`, found])).values()];
});

const solver = new Engine();
/** The levels of one version that wait for a search, each with its time limit. */
let work: { text: string; waiting: Map<number, number> } | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

const unshown = new Map<number, { text: string; result: Result }>();

/** Results are shown in batches, since each showing takes time for every level. */
function record(index: number, text: string, result: Result): void {
  if (unshown.size === 0) setTimeout(showRecorded, results.peek().length);
  unshown.set(index, { text, result });
}

function showRecorded(): void {
  const all = results.peek().slice();
  unshown.forEach((found, index) => (all[index] = found));
  unshown.clear();
  results.value = all;
}

async function solve(text: string, index: number, seconds: number): Promise<Result> {
  const current = work;
  const onProgress = proxy((bound: number, states: number) => {
    // Progress has its own channel, so it can come in after the answer.
    if (isSearching && work === current) record(index, text, { state: "solving", bound, states });
  });
  let isSearching = true;
  try {
    const proof = await solver.call((library) => library.solve(text, index, seconds, onProgress));
    const limits = [proof.answer, ...proof.claims].map((part) => ("limit" in part ? part.limit : undefined));
    return { state: "done", proof, canGoOn: limits.includes("time") && seconds < SECONDS.long };
  } catch (error) {
    return { state: "failed", message: describeFailure(error) };
  } finally {
    isSearching = false;
  }
}

async function solveWaiting(): Promise<void> {
  const current = work;
  if (!current || solver.isBusy) return;
  const rank = ([index, seconds]: [number, number]) => seconds * (index === level.peek() ? 1 : 2);
  let hasSearchedLong = false;
  while (current.waiting.size > 0) {
    const [index, seconds] = [...current.waiting].reduce((best, job) =>
      rank(job) < rank(best) ? job : best,
    );
    current.waiting.delete(index);
    hasSearchedLong ||= seconds > SECONDS.glance;
    const result = await solve(current.text, index, seconds);
    if (work !== current) return;
    if (seconds === SECONDS.glance && result.state === "done" && result.canGoOn) {
      current.waiting.set(index, SECONDS.usual);
      const { answer, states } = result.proof;
      record(index, current.text, {
        state: "solving",
        bound: answer.type === "cut" ? answer.bound : 0,
        states,
      });
    } else {
      record(index, current.text, result);
    }
  }
  // WebAssembly gives memory back only when its worker ends. After mere glances it holds little.
  if (hasSearchedLong) solver.stop();
}

export function searchLonger(index: number): void {
  if (!work) return;
  work.waiting.set(index, SECONDS.long);
  record(index, work.text, UNSTARTED);
  void solveWaiting();
}

export function startSolving(): void {
  checked.subscribe((version) => {
    work = undefined;
    if (solver.isBusy) solver.stop();
    clearTimeout(timer);
    unshown.clear();
    const levels = sound.peek()?.levels ?? [];
    // Finished results stay on show, greyed, until the new ones come.
    results.value = levels.map((_, index) => {
      const result = results.peek()[index]?.result;
      return { result: result?.state === "done" ? result : UNSTARTED };
    });
    if (!version?.puzzle) return;
    work = { text: version.text, waiting: new Map(levels.map((_, index) => [index, SECONDS.glance])) };
    timer = setTimeout(() => void solveWaiting(), PAUSE_MS);
  });
}
