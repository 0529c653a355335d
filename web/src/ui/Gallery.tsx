import { useSignal } from "@preact/signals";
import { FileCode, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { checker } from "../state/checking";
import { notify, reportFailure } from "../state/notices";
import type { Cover, Example } from "../wasm/puzzlec";
import { deleteDraft, type Draft, listDrafts, open, openKey, type Puzzle, storeDraft } from "../work/drafts";
import { Button, Dialog, Message, SvgImage } from "./widgets";

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Gallery({ onClose }: { onClose: () => void }) {
  const drafts = useSignal(listDrafts());
  const examples = useSignal<Example[]>([]);
  useEffect(() => {
    checker.call((library) => library.examples()).then((all) => (examples.value = all), reportFailure);
  }, []);
  const choose = (puzzle: Puzzle) => {
    open(puzzle);
    onClose();
  };
  const remove = (draft: Draft) => {
    deleteDraft(draft);
    drafts.value = listDrafts();
    notify("The puzzle was deleted.", () => {
      storeDraft(draft);
      drafts.value = listDrafts();
    });
  };
  return (
    <Dialog title="Puzzles" onClose={onClose}>
      {drafts.value.length > 0 && (
        <Shelf title="Yours" note="Kept in this browser">
          {drafts.value.map((draft) => (
            <Card key={draft.key} puzzle={draft} note={dates.format(draft.changed)} onChoose={choose}>
              {draft.key === openKey.value ? (
                <span class="badge busy">open</span>
              ) : (
                <Button icon={Trash2} label="Delete" look="icon" onClick={() => remove(draft)} />
              )}
            </Card>
          ))}
        </Shelf>
      )}
      <Shelf title="Examples" note="Edit one, and it becomes yours">
        {examples.value.map(({ name, text }) => (
          <Card key={name} puzzle={{ text }} onChoose={choose} />
        ))}
      </Shelf>
    </Dialog>
  );
}

function Shelf({ title, note, children }: { title: string; note: string; children: ComponentChildren }) {
  return (
    <section class="shelf">
      <h3>
        {title} <span class="muted">{note}</span>
      </h3>
      <ul aria-label={title}>{children}</ul>
    </section>
  );
}

interface CardProps {
  puzzle: Puzzle;
  note?: string;
  onChoose: (puzzle: Puzzle) => void;
  children?: ComponentChildren;
}

function Card({ puzzle, note, onChoose, children }: CardProps) {
  const cover = useSignal<Cover>();
  useEffect(() => {
    checker.call((library) => library.cover(puzzle.text)).then((made) => (cover.value = made), reportFailure);
  }, [puzzle.text]);
  const { title, about, svg } = cover.value ?? {};
  return (
    <li class="card">
      <button onClick={() => onChoose(puzzle)}>
        <span class="cover">{svg ? <SvgImage svg={svg} /> : cover.value && <FileCode />}</span>
        <strong>{cover.value && (title ?? puzzle.fileName ?? "Unfinished puzzle")}</strong>
        <span class="muted">{note ?? <Message text={about ?? ""} />}</span>
      </button>
      {children}
    </li>
  );
}
