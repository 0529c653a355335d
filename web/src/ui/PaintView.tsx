import { redo, undo } from "@codemirror/commands";
import { useSignal } from "@preact/signals";
import { Minus, Plus, Redo2, Undo2 } from "lucide-preact";
import { useRef } from "preact/hooks";
import { view } from "../editor/editor";
import { isBroken } from "../state/checking";
import { brush, chooseBrush, drawn, isOnGoal, paint, sketch, wantsGoal } from "../state/painting";
import { count } from "../state/wording";
import type { Brush, Picture, Stroke } from "../wasm/puzzlec";
import { Board, cellAt, CellMark, type Point, pointOf } from "./Board";
import { ModeSwitch } from "./ModeSwitch";
import { Button, Message, SvgImage, Switch } from "./widgets";

/** How near to a side of a cell a fence is drawn, in cells. */
const FENCE_REACH = 0.3;

export function PaintView() {
  const picture = isOnGoal.value ? drawn.value?.goal : drawn.value?.map;
  return (
    <>
      <div class="stage">
        <div class="stage-bar">
          <ModeSwitch />
          {drawn.value?.goal && (
            <Switch
              label="Map"
              choices={["Start", "Goal"]}
              isOn={isOnGoal.value}
              onChange={(on) => (wantsGoal.value = on)}
            />
          )}
        </div>
        {picture ? <Canvas picture={picture} /> : <div class="area" />}
        <div class="stage-bar stage-foot">
          {sketch.value && "refusal" in sketch.value ? (
            <p class="bad">
              <Message text={`Cannot paint: ${sketch.value.refusal}`} />
            </p>
          ) : (
            <p class="muted">
              Painting edits the map in the code. <span class="for-keys">A right click erases.</span>
            </p>
          )}
        </div>
      </div>
      <Palette picture={picture} />
    </>
  );
}

/** What the brush would do here. Near a corner it is unclear which fence is meant, so none is. */
function strokeAt(point: Point, { glyph, isFence }: Brush, picture: Picture): Stroke | undefined {
  if (!isFence) {
    const cell = cellAt(point, picture);
    return cell && { type: "cell", row: cell[0], col: cell[1], glyph };
  }
  const isNearLine = (at: number) => Math.abs(at - Math.round(at)) < FENCE_REACH;
  const isAbove = isNearLine(point[0]);
  if (isAbove === isNearLine(point[1])) return undefined;
  const [row, col] = [Math.floor(point[0] + (isAbove ? 0.5 : 0)), Math.floor(point[1] + (isAbove ? 0 : 0.5))];
  const fits =
    row >= 0 && col >= 0 && row < picture.rows + Number(isAbove) && col < picture.cols + Number(!isAbove);
  return fits ? { type: isAbove ? "fenceAbove" : "fenceLeft", row, col, glyph } : undefined;
}

/** Points along the way, since a quick drag jumps over cells. */
function between(from: Point, to: Point): Point[] {
  const [rows, cols] = [to[0] - from[0], to[1] - from[1]];
  const length = Math.max(1, Math.ceil(4 * Math.hypot(rows, cols)));
  return Array.from({ length }, (_, i) => [
    from[0] + (rows * (i + 1)) / length,
    from[1] + (cols * (i + 1)) / length,
  ]);
}

function Canvas({ picture }: { picture: Picture }) {
  const drag = useRef<{ at: Point; brush: Brush; painted: Set<string> }>(undefined);
  const aim = useSignal<Stroke>();
  const dragTo = (point: Point) => {
    if (!drag.current) return;
    const { at, brush, painted } = drag.current;
    const strokes = between(at, point).flatMap((on) => strokeAt(on, brush, picture) ?? []);
    const fresh = strokes.filter((stroke) => painted.size < painted.add(JSON.stringify(stroke)).size);
    drag.current.at = point;
    if (fresh.length > 0) paint(...fresh);
  };
  const columns = Array.from({ length: picture.cols + 1 }, (_, col) => `M${col} 0v${picture.rows}`);
  const rows = Array.from({ length: picture.rows + 1 }, (_, row) => `M0 ${row}h${picture.cols}`);
  return (
    <div
      class="area canvas"
      role="application"
      aria-label="Map to paint"
      onContextMenu={(event) => event.preventDefault()}
      onPointerDown={(event) => {
        const eraser = drawn.value?.brushes.find(
          ({ erases, isFence }) => erases && isFence === brush.value?.isFence,
        );
        const held = event.button === 2 ? eraser : brush.value;
        if (!held || isBroken.value) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        drag.current = { at: pointOf(event), brush: held, painted: new Set() };
        dragTo(pointOf(event));
      }}
      onPointerMove={(event) => {
        aim.value = brush.value && strokeAt(pointOf(event), brush.value, picture);
        dragTo(pointOf(event));
      }}
      onLostPointerCapture={() => (drag.current = undefined)}
      onPointerLeave={() => (aim.value = undefined)}
    >
      <Board picture={picture}>
        <path class="grid" d={[...columns, ...rows].join("")} />
        {aim.value && <Aim stroke={aim.value} />}
      </Board>
    </div>
  );
}

function Aim({ stroke }: { stroke: Stroke }) {
  if (!("row" in stroke)) return null;
  if (stroke.type === "cell") return <CellMark cell={[stroke.row, stroke.col]} kind="picked" />;
  return (
    <path class="picked" d={`M${stroke.col} ${stroke.row}${stroke.type === "fenceAbove" ? "h" : "v"}1`} />
  );
}

function Palette({ picture }: { picture: Picture | undefined }) {
  const resizer = (noun: string, size: number, remove: Stroke, add: Stroke) => (
    <div class="resizer">
      <Button
        icon={Minus}
        label={`Remove a ${noun}`}
        look="icon"
        disabled={size < 2}
        onClick={() => paint(remove)}
      />
      {count(size, noun)}
      <Button icon={Plus} label={`Add a ${noun}`} look="icon" onClick={() => paint(add)} />
    </div>
  );
  return (
    <div class="drawer palette">
      <div class="transport">
        <Button icon={Undo2} label="Undo" look="icon" onClick={() => undo(view)} />
        <Button icon={Redo2} label="Redo" look="icon" onClick={() => redo(view)} />
        {picture && resizer("row", picture.rows, { type: "removeRow" }, { type: "addRow" })}
        {picture && resizer("column", picture.cols, { type: "removeColumn" }, { type: "addColumn" })}
      </div>
      <div class="brushes" role="group" aria-label="Brushes">
        {drawn.value?.brushes.map((one) => (
          <button
            aria-pressed={one === brush.value}
            title={`${one.name}: "${one.glyph}"`}
            onClick={() => chooseBrush(one)}
          >
            <SvgImage svg={one.svg} />
            <span>{one.name}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
