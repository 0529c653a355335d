import { Plus } from "lucide-preact";
import { goToLevel } from "../editor/editor";
import { checked, hasLevel, isBroken, level, sound } from "../state/checking";
import { addLevel, isPainting } from "../state/painting";
import { currentResult, results, UNSTARTED } from "../state/solving";
import { summarize } from "../state/wording";
import { PaintView } from "./PaintView";
import { PlayView } from "./PlayView";
import { Verdict } from "./Verdict";
import { Button, useCurrentInSight } from "./widgets";

export function BoardPane() {
  return (
    <section class="board-pane" aria-label="Board">
      {hasLevel.value ? (
        <>
          <Levels />
          <Verdict />
          {isPainting.value ? <PaintView /> : <PlayView />}
        </>
      ) : (
        checked.value && <NoLevel />
      )}
    </section>
  );
}

function Levels() {
  const list = useCurrentInSight<HTMLUListElement>(level.value);
  return (
    <div class="levels">
      <ul ref={list} aria-label="Levels">
        {sound.value?.levels.map(({ name }, index) => {
          const result = results.value[index]?.result ?? UNSTARTED;
          const { tone, text } = summarize(result);
          const isHalted = isBroken.value && result.state === "solving";
          return (
            <li>
              <button aria-current={index === level.value} onClick={() => goToLevel(index)}>
                <strong>{name ?? `Level ${index + 1}`}</strong>{" "}
                <span class={currentResult(index) ? tone : "stale"}>{isHalted ? "not solved" : text}</span>
              </button>
            </li>
          );
        })}
      </ul>
      <Button
        icon={Plus}
        label="Add a level"
        look="icon"
        disabled={isBroken.value}
        onClick={() => void addLevel()}
      />
    </div>
  );
}

function NoLevel() {
  return (
    <div class="empty">
      <h2>{isBroken.value ? "The code has an error" : "Nothing to play yet"}</h2>
      {isBroken.value ? (
        <p>The board appears as soon as it is mended.</p>
      ) : (
        <p>
          Declare tiles, pieces, a move and a goal, then draw a map between <code>level """</code> and{" "}
          <code>"""</code>.
        </p>
      )}
    </div>
  );
}
