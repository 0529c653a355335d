import { ArrowRight, Hourglass, RotateCcw } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { level, sound } from "../state/checking";
import { drawn } from "../state/painting";
import { act, frame, isOpening, openLevel, turn } from "../state/playing";
import { currentResult } from "../state/solving";
import { count } from "../state/wording";
import type { Frame, Prompt } from "../wasm/puzzlec";
import { Board, CellMark, type Point, pointOf } from "./Board";
import { onKey, onSwipe, onTap, stepLevel } from "./controls";
import { ModeSwitch } from "./ModeSwitch";
import { Timeline } from "./Timeline";
import { Button, Message } from "./widgets";

const SHORTEST_SWIPE_PIXELS = 18;

export function PlayView() {
  const shown = frame.value;
  return (
    <>
      <div class="stage">
        <div class="stage-bar">
          <ModeSwitch />
          {shown && <Score frame={shown} />}
        </div>
        <PlayArea />
        <div class="stage-bar stage-foot">
          <p role="status" aria-label="Game status">
            <Status />
          </p>
          <Offers />
        </div>
      </div>
      <Timeline />
    </>
  );
}

function PlayArea() {
  const press = useRef<{ point: Point; x: number; y: number }>(undefined);
  const area = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      if (frame.peek() && area.current?.offsetParent) onKey(event, area.current);
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
  const shown = frame.value;
  // A level that cannot be played is still shown as it is drawn.
  const picture = shown?.picture ?? (turn.value && drawn.value?.map);
  return (
    <div
      class={`area ${isOpening.value ? "opening" : ""}`}
      role="application"
      aria-label="Game board"
      aria-busy={isOpening.value}
      tabIndex={0}
      ref={area}
      onContextMenu={(event) => {
        event.preventDefault();
        if (shown) void act({ input: "cancel" });
      }}
      // Otherwise Chromium takes a swipe for a fling, and spends the next tap on stopping it.
      onTouchMove={(event) => event.preventDefault()}
      onPointerDown={(event) => {
        press.current = event.button === 0 ? { point: pointOf(event), x: event.x, y: event.y } : undefined;
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerUp={(event) => {
        const start = press.current;
        press.current = undefined;
        if (!start || !shown) return;
        const isSwipe = Math.hypot(event.x - start.x, event.y - start.y) >= SHORTEST_SWIPE_PIXELS;
        if (isSwipe) void onSwipe(start.point, pointOf(event), shown.picture);
        else onTap(start.point, shown.picture);
      }}
    >
      {picture && (
        <Board picture={picture} glide={shown?.glide}>
          {!shown?.isWon && shown?.prompt.picked.map((cell) => <CellMark cell={cell} kind="picked" />)}
          {shown?.prompt.cursor && <CellMark cell={shown.prompt.cursor} kind="cursor" />}
        </Board>
      )}
    </div>
  );
}

function Score({ frame: { played, cost, vars } }: { frame: Frame }) {
  const all = vars.map(([name, value]) => `${name} = ${value}`).join("   ");
  return (
    <>
      <code class="vars" title={all}>
        {all}
      </code>
      <span class="score">
        {count(played, "move")}
        {cost !== played && `, cost ${cost}`}
      </span>
    </>
  );
}

function praise(cost: number): string {
  const result = currentResult(level.value);
  const answer = result?.state === "done" ? result.proof.answer : undefined;
  if (answer?.type !== "solved") return "Solved!";
  return cost === answer.cost
    ? "Solved, and nothing is shorter!"
    : `Solved, ${cost - answer.cost} over the best.`;
}

function Status() {
  const shown = turn.value;
  if (!shown) return null;
  const failure = (text: string) => (
    <span class="bad">
      <Message text={text} />
    </span>
  );
  if ("refusal" in shown) return failure(`Cannot play: ${shown.refusal}`);
  if (shown.isWon) return <strong class="good">{praise(shown.cost)}</strong>;
  if (shown.isLost) return failure("This level is lost at its start.");
  if (shown.trace?.refusal) return failure(`Refused ${shown.trace.label}: ${shown.trace.refusal}`);
  return <Help prompt={shown.prompt} />;
}

function Help({ prompt: { steers, picks, can_wait } }: { prompt: Prompt }) {
  return (
    <span class="muted">
      <span class="for-touch">
        {[picks && "Tap to pick", steers && "Swipe to move"].filter(Boolean).join(" · ")}
      </span>
      <span class="for-keys while-typing">Click the board to play</span>
      <span class="for-keys keys">
        {picks && (
          <>
            <kbd>Click / Enter</kbd> pick
          </>
        )}
        <kbd>← ↑ ↓ →</kbd> {steers ? "move" : "point"}
        {can_wait && (
          <>
            <kbd>Space</kbd> wait
          </>
        )}
        <kbd>Z</kbd> undo <kbd>R</kbd> restart
      </span>
    </span>
  );
}

/** Moves that no arrow or cell stands for, and the way on from a win or a fault. */
function Offers() {
  const shown = turn.value;
  if (!shown) return null;
  if ("refusal" in shown) return <Button icon={RotateCcw} label="Start again" onClick={openLevel} />;
  if (shown.isWon) {
    const hasNext = level.value + 1 < (sound.value?.levels.length ?? 0);
    return (
      hasNext && <Button icon={ArrowRight} label="Next level" look="primary" onClick={() => stepLevel(1)} />
    );
  }
  return (
    <div class="offers">
      {shown.prompt.can_wait && (
        <Button icon={Hourglass} label="Wait" look="outlined" onClick={() => void act({ input: "wait" })} />
      )}
      {shown.prompt.options.map((label, option) => (
        <button class="button outlined" onClick={() => void act({ input: { option } })}>
          {option < 9 && <kbd>{option + 1}</kbd>} {label}
        </button>
      ))}
    </div>
  );
}
