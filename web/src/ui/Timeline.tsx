// The line of moves, and beside it what the rules did in the current one.

import { Pause, Play, Redo2, RotateCcw, Undo2 } from "lucide-preact";
import { select } from "../editor/editor";
import { act, animate, frame, isAnimating, pause, speed, SPEEDS } from "../state/playing";
import { count } from "../state/wording";
import type { Trace } from "../wasm/puzzlec";
import { Button, Message, useCurrentInSight } from "./widgets";

export function Timeline() {
  const { played = 0, length = 0, moves = [], trace } = frame.value ?? {};
  const list = useCurrentInSight<HTMLOListElement>(played);
  return (
    <div class="drawer timeline">
      <Transport played={played} length={length} />
      <section class="moves">
        <h3>Moves</h3>
        {length === 0 && <p class="muted">Make a move, or show the solution.</p>}
        <ol ref={list} aria-label="Moves">
          {moves.map(([number, label]) => (
            <li key={number}>
              <button
                class={number > played ? "ahead" : ""}
                title={`Move ${number}`}
                aria-current={number === played}
                onClick={() => void act({ seek: number })}
              >
                {label}
              </button>
            </li>
          ))}
        </ol>
      </section>
      <section class="trace">
        <h3>Rule trace</h3>
        {trace ? <Events trace={trace} /> : <p class="muted">What each rule does appears here.</p>}
      </section>
    </div>
  );
}

function Transport({ played, length }: { played: number; length: number }) {
  const nextSpeed = () => (speed.value = SPEEDS[SPEEDS.indexOf(speed.value) + 1] ?? 1);
  return (
    <div class="transport">
      <Button
        icon={RotateCcw}
        label="Restart"
        look="icon"
        disabled={played === 0}
        onClick={() => void act({ seek: 0 })}
      />
      <Button
        icon={Undo2}
        label="Undo"
        look="icon"
        disabled={played === 0}
        onClick={() => void act({ skip: -1 })}
      />
      <Button
        icon={isAnimating.value ? Pause : Play}
        label={isAnimating.value ? "Pause" : "Animate"}
        look="icon"
        disabled={length === 0}
        onClick={isAnimating.value ? pause : () => void animate()}
      />
      <Button
        icon={Redo2}
        label="Redo"
        look="icon"
        disabled={played === length}
        onClick={() => void act({ skip: 1 })}
      />
      <input
        type="range"
        aria-label="Move"
        style={{ "--filled": `${(100 * played) / Math.max(length, 1)}%` }}
        max={length}
        value={played}
        disabled={length === 0}
        onInput={(event) => void act({ seek: event.currentTarget.valueAsNumber })}
      />
      <span class="score">
        {played} / {length}
      </span>
      <button class="button speed" title="Speed" onClick={nextSpeed}>
        {speed.value}×
      </button>
    </div>
  );
}

function Events({ trace: { events, leftOut } }: { trace: Trace }) {
  return (
    <ol aria-label="Rule trace" tabIndex={0}>
      {events.length === 0 && <li class="muted">This move changes nothing.</li>}
      {leftOut > 0 && <li class="muted">After {count(leftOut, "earlier event")}:</li>}
      {events.map(({ what, rules, whereabouts, range }) => (
        <li>
          <span>
            <Message text={what} /> <small>{rules.join(" › ")}</small>
          </span>
          <button class="place" disabled={!range} onClick={() => range && select(range)}>
            {whereabouts}
          </button>
        </li>
      ))}
    </ol>
  );
}
