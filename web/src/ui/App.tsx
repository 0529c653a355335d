import { Code, Gamepad2 } from "lucide-preact";
import { pane } from "../state/layout";
import { problems } from "../state/solving";
import { hasUnstoredWork } from "../work/drafts";
import { BoardPane } from "./BoardPane";
import { CodePane } from "./CodePane";
import { Header } from "./Header";
import { Toast } from "./Toast";

export function App() {
  return (
    <div class="app" data-pane={pane.value}>
      <Header />
      {hasUnstoredWork.value && (
        <p class="banner" role="alert">
          This browser cannot store your work. Save it as a file before you leave.
        </p>
      )}
      <main>
        <CodePane />
        <BoardPane />
      </main>
      <PaneSwitch />
      <Toast />
    </div>
  );
}

function PaneSwitch() {
  const count = problems.value?.length ?? 0;
  return (
    <nav class="pane-switch" aria-label="View">
      <button aria-pressed={pane.value === "code"} onClick={() => (pane.value = "code")}>
        <Code /> Code {count > 0 && <span class="badge bad">{count}</span>}
      </button>
      <button aria-pressed={pane.value === "board"} onClick={() => (pane.value = "board")}>
        <Gamepad2 /> Board
      </button>
    </nav>
  );
}
