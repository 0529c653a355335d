import { render } from "preact";
import { startEditor } from "./editor/editor";
import { startChecking } from "./state/checking";
import { startTheme } from "./state/layout";
import { startPainting } from "./state/painting";
import { startPlaying } from "./state/playing";
import { startSolving } from "./state/solving";
import { App } from "./ui/App";
import { openFile, openFirst, openLink, saveFile } from "./work/commands";
import { hasUnstoredWork } from "./work/drafts";

startTheme();
startEditor();
startChecking();
startSolving();
startPlaying();
startPainting();
await openFirst();
document.querySelector(".loading")?.remove();
render(<App />, document.body);

addEventListener("hashchange", () => void openLink());
addEventListener("beforeunload", (event) => {
  if (hasUnstoredWork.peek()) event.preventDefault();
});
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  saveFile();
});
addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
// This comes before the editor, which would paste the file into the open puzzle.
addEventListener(
  "drop",
  (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    openFile(file);
  },
  { capture: true },
);
