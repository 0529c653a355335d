// The library's picture of a board, with a layer over it for marks and for the pointer.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { glideMs } from "../state/playing";
import type { Cell, Glide, Picture } from "../wasm/puzzlec";

const LARGEST_CELL_PIXELS = 76;
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

/** In rows and columns, with fractions. */
export type Point = [row: number, col: number];

/** Where a pointer is, for an event that began on the board. */
export function pointOf(event: PointerEvent & { currentTarget: Element }): Point {
  const layer = event.currentTarget.querySelector<SVGGElement>(".cells");
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
    layer?.getScreenCTM()?.inverse(),
  );
  return [y, x];
}

export function cellAt([row, col]: Point, { rows, cols }: Picture): Cell | undefined {
  return row >= 0 && row < rows && col >= 0 && col < cols ? [Math.floor(row), Math.floor(col)] : undefined;
}

function show(host: HTMLElement, { svg }: Picture): void {
  host.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
}

/** Moves the pieces that are on show. */
function startGlide(host: HTMLElement, glide: Glide): Animation[] {
  return glide.tracks.flatMap(([id, track]) => {
    const keyframes = track.map(([x, y, scale]) => ({
      transform: `translate(${x}px, ${y}px) scale(${scale})`,
    }));
    const timing = { duration: glideMs(glide), easing: "ease-out", fill: "forwards" } as const;
    return host.querySelector(`[data-piece="${id}"]`)?.animate(keyframes, timing) ?? [];
  });
}

/** The children are drawn in units of one cell. */
export function Board({
  picture,
  glide,
  children,
}: {
  picture: Picture;
  glide?: Glide;
  children?: ComponentChildren;
}) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const [first] = glide && !prefersStill.matches ? startGlide(element, glide) : [];
    const arrive = () => {
      if (first) first.onfinish = null;
      show(element, picture);
    };
    if (first) first.onfinish = arrive;
    else arrive();
    // The next move starts from this one's end.
    return () => first?.onfinish && arrive();
  }, [picture]);
  const [, , width, height] = picture.viewBox;
  const pixels = (units: number) => `${(units / picture.cell) * LARGEST_CELL_PIXELS}px`;
  return (
    <div class="board" style={{ maxWidth: pixels(width), maxHeight: pixels(height) }}>
      <div class="picture" ref={host} aria-hidden="true" />
      <svg viewBox={picture.viewBox.join(" ")} aria-hidden="true">
        <g class="cells" transform={`scale(${picture.cell})`}>
          <rect class="extent" width={picture.cols} height={picture.rows} />
          {children}
        </g>
      </svg>
    </div>
  );
}

export function CellMark({ cell: [row, col], kind }: { cell: Cell; kind: string }) {
  return <rect class={kind} x={col + 0.03} y={row + 0.03} width={0.94} height={0.94} rx={0.12} />;
}
