// Colours the text. All else that the editor knows of the language comes from the library.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const words = (list: string) => new Set(list.split(" "));

const DECLARATIONS = words(
  "after board def endless fence glyph goal judge level levels move override param piece puzzle rule start tile use var when",
);
const NAMING = words("def fence move param piece rule tile var");
const ATTRIBUTES = words(
  "as avoids color enters expect extends fenced folds icon limit loses merges needs rigid solid unique unsolvable with wraps",
);
const KEYWORDS = words(
  "and answer at blank break by else for if in is let lose not on or pick read remove repeat require return set spawn then to var where while win within",
);
const CONSTANTS = words("down false left outside right stay true up");

interface State {
  isInMap: boolean;
  /** How many braces are open. */
  depth: number;
  /** The token before, on this line. */
  previous: string;
}

function word(text: string, stream: StringStream, { depth, previous }: State): string | null {
  if (previous === ".") return "propertyName";
  if (depth === 0 && NAMING.has(previous)) return "variableName.definition";
  if (depth === 0 && ["", ";", "override"].includes(previous) && DECLARATIONS.has(text)) return "keyword";
  if (depth === 0 && ATTRIBUTES.has(text)) return "modifier";
  if (KEYWORDS.has(text)) return "keyword";
  if (CONSTANTS.has(text) || /^\d/.test(text)) return "literal";
  return stream.peek() === "(" ? "variableName.function" : null;
}

function token(stream: StringStream, state: State): string | null {
  if (stream.match('"""')) {
    state.isInMap = !state.isInMap;
    return "string";
  }
  if (state.isInMap) {
    if (!stream.skipTo('"""')) stream.skipToEnd();
    return "monospace";
  }
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
  if (stream.match(/^[\p{L}\p{N}_]+/u)) return word(stream.current(), stream, state);
  if (stream.match(/^(\.\.|[-+*/%<>=!|]+)/)) return "operator";
  const sign = stream.next();
  state.depth = Math.max(0, state.depth + Number(sign === "{") - Number(sign === "}"));
  return null;
}

const language = StreamLanguage.define<State>({
  startState: () => ({ isInMap: false, depth: 0, previous: "" }),
  token(stream, state) {
    if (stream.sol()) state.previous = "";
    if (!state.isInMap && stream.eatSpace()) return null;
    const style = token(stream, state);
    state.previous = stream.current();
    return style;
  },
  indent: (state, line, context) =>
    state.isInMap ? null : context.unit * Math.max(0, state.depth - Number(line.startsWith("}"))),
  languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*\}$/ },
});

const style = HighlightStyle.define([
  { tag: tags.comment, class: "code-comment" },
  { tag: tags.keyword, class: "code-keyword" },
  { tag: tags.modifier, class: "code-attribute" },
  { tag: tags.string, class: "code-text" },
  { tag: tags.literal, class: "code-constant" },
  { tag: tags.operator, class: "code-operator" },
  { tag: tags.monospace, class: "code-map" },
  { tag: tags.definition(tags.variableName), class: "code-declared" },
  { tag: tags.function(tags.variableName), class: "code-call" },
]);

export const highlighting = [language, syntaxHighlighting(style)];
