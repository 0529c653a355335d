import { useSignal, useSignalEffect } from "@preact/signals";
import { Check, Copy, Download, FilePlus, FolderOpen, LayoutGrid, Link, Moon, Sun } from "lucide-preact";
import { useRef } from "preact/hooks";
import { level, sound } from "../state/checking";
import { isDark, toggleTheme } from "../state/layout";
import { explain, openFile, openStarter, saveFile } from "../work/commands";
import { text } from "../work/drafts";
import { writeLink } from "../work/link";
import { Gallery } from "./Gallery";
import { Button, Dialog } from "./widgets";

export function Header() {
  const showsGallery = useSignal(false);
  const link = useSignal<string>();
  const filePicker = useRef<HTMLInputElement>(null);
  useSignalEffect(() => {
    document.title = sound.value ? `${sound.value.title} · puzzlec` : "puzzlec playground";
  });
  const share = () => {
    const made = writeLink({ text: text.value, level: Math.max(level.value, 0) });
    made.then((href) => (link.value = href), explain("Cannot put this puzzle in a link"));
  };
  const openPicked = (input: HTMLInputElement) => {
    if (input.files?.[0]) openFile(input.files[0]);
    input.value = "";
  };
  return (
    <header class="top">
      <img src="icon.svg" alt="" width={22} height={22} />
      <span class="brand">puzzlec</span>
      <h1>{sound.value?.title ?? "Playground"}</h1>
      <Button icon={LayoutGrid} label="Puzzles" onClick={() => (showsGallery.value = true)} />
      <Button icon={FilePlus} label="New" onClick={openStarter} />
      <Button icon={FolderOpen} label="Open" onClick={() => filePicker.current?.click()} />
      <Button icon={Download} label="Save" onClick={saveFile} />
      <Button icon={isDark.value ? Sun : Moon} label="Switch theme" look="icon" onClick={toggleTheme} />
      <Button icon={Link} label="Share" look="primary" onClick={share} />
      <input ref={filePicker} type="file" hidden onChange={(event) => openPicked(event.currentTarget)} />
      {showsGallery.value && <Gallery onClose={() => (showsGallery.value = false)} />}
      {link.value && <ShareDialog link={link.value} onClose={() => (link.value = undefined)} />}
    </header>
  );
}

function ShareDialog({ link, onClose }: { link: string; onClose: () => void }) {
  const isCopied = useSignal(false);
  const copy = async () => {
    await navigator.clipboard.writeText(link);
    isCopied.value = true;
  };
  return (
    <Dialog title="Share this puzzle" onClose={onClose}>
      <p class="muted">The link holds the whole puzzle as it is now. Nothing is uploaded.</p>
      <div class="share">
        <input aria-label="Link" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
        <Button
          icon={isCopied.value ? Check : Copy}
          label={isCopied.value ? "Copied" : "Copy"}
          look="primary"
          onClick={() => void copy().catch(explain("Cannot copy the link"))}
        />
      </div>
    </Dialog>
  );
}
