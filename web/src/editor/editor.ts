// The code editor, and how it keeps in step with the rest of the page.

import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorSelection, EditorState } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from "@codemirror/view";
import { computed } from "@preact/signals";
import { checker, chooseLevel, isBroken, sound } from "../state/checking";
import { pane } from "../state/layout";
import { notify, reportFailure } from "../state/notices";
import { frame, isOpening } from "../state/playing";
import { currentResult, problems, UNSTARTED } from "../state/solving";
import { summarize } from "../state/wording";
import type { Change, TextRange } from "../wasm/puzzlec";
import { edit, opened, text } from "../work/drafts";
import { assistance } from "./assistance";
import { highlighting } from "./highlighting";
import { marks, showBadges, showTrace } from "./marks";

/** The puzzle, if it was checked as the text now stands, so that its ranges fit. */
const current = computed(() => (sound.value?.text === text.value ? sound.value : undefined));

const extensions = [
  lineNumbers(),
  history(),
  drawSelection(),
  highlightSpecialChars(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  indentOnInput(),
  bracketMatching(),
  highlighting,
  assistance,
  marks,
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    { key: "Shift-Alt-f", run: () => (void format(), true) },
    { key: "F12", run: () => (void goToDefinition(), true) },
    indentWithTab,
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
  ]),
  EditorView.contentAttributes.of({ "aria-label": "Puzzle source", tabindex: "0" }),
  // The list of problems grows upwards, and must not cover the line being typed.
  EditorView.cursorScrollMargin.of({ x: 5, y: 110 }),
  EditorView.updateListener.of(onUpdate),
];

export const view = new EditorView();

function onUpdate({ docChanged, selectionSet, state }: ViewUpdate): void {
  const at = state.selection.main.head;
  if (docChanged) {
    edit(state.doc.toString());
  } else if (selectionSet) {
    const index = current.peek()?.levels.findIndex(({ heading, map }) => heading.from <= at && at <= map.to);
    if (index !== undefined && index >= 0) chooseLevel(index);
  }
}

/** Makes a change that was worked out for `version`, unless the text has moved on. */
export function applyChange(version: string, change: Change): boolean {
  if (version !== text.peek()) return false;
  if ("refusal" in change) {
    notify(`Nothing was changed: ${change.refusal}.`);
    return false;
  }
  // Only what differs is replaced, so that the cursor stays where it is.
  const [old, { insert }] = [version.slice(change.from, change.to), change];
  const most = Math.min(old.length, insert.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === insert[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === insert.at(-1 - tail)) tail++;
  const changes = {
    from: change.from + head,
    to: change.to - tail,
    insert: insert.slice(head, insert.length - tail),
  };
  if (old !== insert) view.dispatch({ changes, effects: EditorView.scrollIntoView(changes.from) });
  return true;
}

export async function format(): Promise<void> {
  const version = text.peek();
  const change = await checker.call((library) => library.format(version)).catch(reportFailure);
  if (change) applyChange(version, change);
}

async function goToDefinition(): Promise<void> {
  const [version, at] = [text.peek(), view.state.selection.main.head];
  const range = await checker.call((library) => library.definition(version, at)).catch(reportFailure);
  if (range && version === text.peek()) select(range);
}

export function select(range: TextRange): void {
  const [from, to] = [Math.min(range.from, view.state.doc.length), Math.min(range.to, view.state.doc.length)];
  pane.value = "code";
  view.dispatch({
    selection: { anchor: from, head: to },
    effects: EditorView.scrollIntoView(from, { y: "center" }),
  });
  // On a narrow screen, the editor is not shown until then.
  requestAnimationFrame(() => view.focus());
}

/** Chooses a level, and brings its text into sight. */
export function goToLevel(index: number): void {
  chooseLevel(index);
  const level = current.peek()?.levels[index];
  if (level)
    view.dispatch({
      effects: EditorView.scrollIntoView(EditorSelection.range(level.map.to, level.heading.from)),
    });
}

export function startEditor(): void {
  opened.subscribe(({ text }) => {
    view.setState(EditorState.create({ doc: text, extensions }));
    view.dispatch({ effects: EditorView.scrollIntoView(0) });
  });
  // Setting them closes their tooltip, so a search's progress must not set the same ones again.
  computed(() => JSON.stringify(problems.value)).subscribe(() => {
    const diagnostics = problems.peek()?.map(({ range, isWarning, message, notes }) => ({
      ...range,
      severity: isWarning ? ("warning" as const) : ("error" as const),
      message: [message, ...notes].join("\n"),
    }));
    if (diagnostics) view.dispatch(setDiagnostics(view.state, diagnostics));
  });
  const summaries = computed(() =>
    current.value?.levels.map(({ heading }, index) => ({
      heading,
      summary: summarize(currentResult(index) ?? UNSTARTED),
    })),
  );
  // The old badges stay for the moment that a check takes, or they would flicker.
  computed(() => (isBroken.value ? [] : summaries.value)).subscribe((levels) => {
    if (levels) view.dispatch({ effects: showBadges(view.state.doc, levels) });
  });
  const traced = computed(() => (current.value && !isOpening.value ? frame.value?.trace?.events : undefined));
  traced.subscribe((events = []) => {
    const ranges = events.flatMap(({ range }) => range ?? []);
    view.dispatch({ effects: showTrace(view.state.doc, ranges) });
  });
}
