// Completion and hover, as the library gives them.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { hoverTooltip } from "@codemirror/view";
import { checker } from "../state/checking";
import { reportFailure } from "../state/notices";

function description({ code, comment }: { code: string; comment: string }): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className: "description" });
  if (code) element.append(Object.assign(document.createElement("code"), { textContent: code }));
  if (comment) element.append(Object.assign(document.createElement("p"), { textContent: comment }));
  return element;
}

async function complete({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  const found = await checker
    .call((library) => library.complete(state.doc.toString(), pos))
    .catch(reportFailure);
  if (!found || (!explicit && found.from === pos && state.sliceDoc(pos - 1, pos) !== ".")) return null;
  const options = found.items.map((item) => ({
    label: item.label,
    type: item.kind,
    info: item.code || item.comment ? () => description(item) : undefined,
  }));
  return { from: found.from, options, validFor: /^[\p{L}\p{N}_]*$/u };
}

const hover = hoverTooltip(async ({ state }, at) => {
  const found = await checker
    .call((library) => library.describe(state.doc.toString(), at))
    .catch(reportFailure);
  if (!found) return null;
  return {
    pos: found.range.from,
    end: found.range.to,
    above: true,
    create: () => ({ dom: description(found) }),
  };
});

export const assistance = [autocompletion({ override: [complete] }), hover];
