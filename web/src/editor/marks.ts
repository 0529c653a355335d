// What the page draws into the text: each level's result, and the lines that the last move ran.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Summary } from "../state/wording";
import type { TextRange } from "../wasm/puzzlec";

class Badge extends WidgetType {
  constructor(readonly summary: Summary) {
    super();
  }

  override eq({ summary }: Badge): boolean {
    return summary.text === this.summary.text && summary.tone === this.summary.tone;
  }

  toDOM(): HTMLElement {
    const { text, tone } = this.summary;
    return Object.assign(document.createElement("span"), { className: `badge ${tone}`, textContent: text });
  }
}

/** Decorations that follow edits until they are replaced. */
function layer() {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) =>
      effects.find((effect) => effect.is(replace))?.value ?? marks.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  return { field, replace };
}

const [badges, trace] = [layer(), layer()];

export const marks = [badges.field, trace.field];

export function showBadges(doc: Text, levels: { heading: TextRange; summary: Summary }[]) {
  const widgets = levels.map(({ heading, summary }) =>
    Decoration.widget({ widget: new Badge(summary), side: 1 }).range(doc.lineAt(heading.to).to),
  );
  return badges.replace.of(Decoration.set(widgets));
}

export function showTrace(doc: Text, ranges: TextRange[]) {
  const starts = new Set(ranges.map(({ from }) => doc.lineAt(from).from));
  const lines = [...starts].map((start) => Decoration.line({ class: "traced" }).range(start));
  return trace.replace.of(Decoration.set(lines, true));
}
