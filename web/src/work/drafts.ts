// The text in the editor, and every puzzle that the user has worked on.
//
// Each is stored under a key of its own, so opening one never overwrites another.

import { batch, computed, signal } from "@preact/signals";
import { keys, read, write } from "./storage";

export interface Puzzle {
  text: string;
  fileName?: string;
}

export interface Draft extends Puzzle {
  key: string;
  changed: number;
}

const DRAFT = "puzzlec.draft.";
/** The key of the open draft, or the text of an untouched example. */
const OPEN = "puzzlec.open";

/** The puzzle as it was when it was opened. */
export const opened = signal<Puzzle>({ text: "" });
export const text = signal("");
/** Absent until an example is edited. */
export const openKey = signal<string>();

/** Drafts that storage refused. They last as long as the page. */
const unstored = signal<Draft[]>([]);
export const hasUnstoredWork = computed(() => unstored.value.length > 0);

function load(key: string): Draft | undefined {
  const { text, fileName, changed } = read("localStorage", key) ?? {};
  const stored =
    typeof text === "string" && typeof changed === "number"
      ? { key, text, changed, fileName: typeof fileName === "string" ? fileName : undefined }
      : undefined;
  return unstored.peek().find((draft) => draft.key === key) ?? stored;
}

/** The latest comes first. */
export function listDrafts(): Draft[] {
  const stored = keys("localStorage").filter((key) => key.startsWith(DRAFT));
  const all = new Set([...stored, ...unstored.peek().map((draft) => draft.key)]);
  return [...all].flatMap((key) => load(key) ?? []).sort((a, b) => b.changed - a.changed);
}

export function storeDraft(draft: Draft): void {
  const { key, ...value } = draft;
  const others = unstored.peek().filter((other) => other.key !== key);
  unstored.value = write("localStorage", key, value) ? others : [...others, draft];
}

export function deleteDraft({ key }: Draft): void {
  write("localStorage", key, undefined);
  unstored.value = unstored.peek().filter((other) => other.key !== key);
}

function newKey(): string {
  return DRAFT + crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** Each tab comes back to its own puzzle, and a new tab to the latest. */
function remember(key: string | undefined): void {
  openKey.value = key;
  const open = key === undefined ? { text: text.peek() } : { key };
  write("sessionStorage", OPEN, open);
  write("localStorage", OPEN, open);
}

/** Opens a draft, or an example, which becomes one when it is edited. */
export function open(puzzle: Puzzle | Draft): void {
  const latest = "key" in puzzle ? (load(puzzle.key) ?? puzzle) : puzzle;
  batch(() => {
    opened.value = { ...latest };
    text.value = latest.text;
    remember("key" in puzzle ? puzzle.key : undefined);
  });
}

/** Opens a puzzle from a file or a link, and keeps it among the drafts. */
export function openAndKeep(puzzle: Puzzle): void {
  const key = listDrafts().find((draft) => draft.text === puzzle.text)?.key ?? newKey();
  const draft = { ...load(key), ...puzzle, key, changed: Date.now() };
  storeDraft(draft);
  open(draft);
}

/** Opens what was open before the page was loaded, if anything was. */
export function reopen(): boolean {
  const { key, text } = read("sessionStorage", OPEN) ?? read("localStorage", OPEN) ?? {};
  const puzzle = typeof key === "string" ? load(key) : typeof text === "string" ? { text } : undefined;
  if (puzzle) open(puzzle);
  return puzzle !== undefined;
}

export function edit(edited: string): void {
  const current = openKey.peek();
  // If another tab has changed this draft meanwhile, both versions are kept.
  const key = current !== undefined && load(current)?.text === text.peek() ? current : newKey();
  batch(() => {
    storeDraft({ key, text: edited, fileName: opened.peek().fileName, changed: Date.now() });
    text.value = edited;
    remember(key);
  });
}
