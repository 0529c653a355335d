// The ways in which a puzzle comes into the page, and leaves it.

import starter from "../../../src/bin/puzzlec/commands/starter.pz?raw";
import { checker, chooseLevel, sound } from "../state/checking";
import { notify, reportFailure } from "../state/notices";
import { open, openAndKeep, opened, reopen, text } from "./drafts";
import { download, readFile } from "./files";
import { readLink } from "./link";

const FIRST_EXAMPLE = "sokoban";

export function explain(attempt: string): (error: unknown) => void {
  return (error) => notify(`${attempt}: ${error instanceof Error ? error.message : String(error)}.`);
}

export function openStarter(): void {
  open({ text: starter });
}

export function openFile(file: File): void {
  readFile(file).then(
    (text) => openAndKeep({ text, fileName: file.name }),
    explain(`Cannot open ${file.name}`),
  );
}

export function saveFile(): void {
  const words = sound
    .peek()
    ?.title.toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ["puzzle"];
  download(opened.peek().fileName ?? `${words.join("-")}.pz`, text.peek());
}

/** Opens the puzzle in the page's address, if there is one. */
export async function openLink(): Promise<boolean> {
  const shared = await readLink(location.hash).catch(explain("Cannot open this link"));
  if (!shared) return false;
  // From here on, a reload must bring back the edits and not the link.
  history.replaceState(null, "", location.pathname + location.search);
  openAndKeep({ text: shared.text });
  chooseLevel(shared.level);
  return true;
}

export async function openFirst(): Promise<void> {
  if ((await openLink()) || reopen()) return;
  const examples = await checker.call((library) => library.examples()).catch(reportFailure);
  open({ text: examples?.find(({ name }) => name === FIRST_EXAMPLE)?.text ?? starter });
}
