import { AlignLeft, CircleCheck, CircleX, TriangleAlert } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { format, select, view } from "../editor/editor";
import { problems } from "../state/solving";
import { count } from "../state/wording";
import type { Problem } from "../wasm/puzzlec";
import { Button, Message } from "./widgets";

export function CodePane() {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.append(view.dom), []);
  return (
    <section class="code-pane" aria-label="Code">
      <div class="editor" ref={host} />
      <Problems />
    </section>
  );
}

function Problems() {
  const latest = useRef<Problem[]>([]);
  const shown = (latest.current = problems.value ?? latest.current);
  const warnings = shown.filter(({ isWarning }) => isWarning).length;
  const errors = shown.length - warnings;
  const counts = [errors > 0 && count(errors, "error"), warnings > 0 && count(warnings, "warning")];
  return (
    <div class="problems">
      <ul aria-label="Problems">
        {shown.map(({ range, line, isWarning, message, notes }) => (
          <li>
            <button onClick={() => select(range)}>
              {isWarning ? <TriangleAlert class="warn" /> : <CircleX class="bad" />}
              <span>
                <Message text={message} />
                {notes.map((note) => (
                  <small>
                    <Message text={note} />
                  </small>
                ))}
              </span>
              <span class="place">line {line}</span>
            </button>
          </li>
        ))}
      </ul>
      <div class="bar">
        <p role="status" aria-label="Problem count">
          {shown.length === 0 && <CircleCheck class="good" />}
          {counts.filter(Boolean).join(", ") || "No problems"}
        </p>
        <Button icon={AlignLeft} label="Format" onClick={() => void format()} />
      </div>
    </div>
  );
}
