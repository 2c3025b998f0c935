import uPlot from "uplot";
import { formatValue } from "../../../model/numbers.js";
import { outcomeOf } from "../outcomes.js";
import type { SweepData, SweepRow } from "../page-data.js";
import { EDGE_PX, valueAxis } from "./axes.js";
import { element, onResize } from "./dom.js";
import { colourOf, onThemeChange } from "./theme.js";

const HEIGHT_PX = 400;
const REACH_PX = 24;
const MOST_TOLD = 3;

interface Point {
  row: SweepRow;
  x: number;
  y: number;
}

/** The indexes of the figures across and up. */
type Axes = readonly [number, number];

function paddedRange(values: readonly number[]): uPlot.Range.MinMax {
  if (values.length === 0) return [0, 1];
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const margin = (high - low || Math.abs(high) || 1) * 0.06;
  return [low - margin, high + margin];
}

function drawPoints(plot: uPlot, points: readonly Point[], joinsFront: boolean): void {
  const { ctx } = plot;
  const pixelsOf = ({ x, y }: Point): [number, number] => [plot.valToPos(x, "x", true), plot.valToPos(y, "y", true)];
  const front = points.filter(({ row }) => row.onFront).sort((a, b) => a.x - b.x || b.y - a.y);
  const circle = (point: Point, radiusPx: number): void => {
    ctx.beginPath();
    ctx.arc(...pixelsOf(point), radiusPx * devicePixelRatio, 0, 2 * Math.PI);
  };
  ctx.save();
  ctx.lineWidth = 1.5 * devicePixelRatio;
  ctx.strokeStyle = colourOf("wanted");
  ctx.beginPath();
  for (const point of joinsFront ? front : []) ctx.lineTo(...pixelsOf(point));
  ctx.stroke();
  for (const point of front) {
    circle(point, 7.5);
    ctx.fillStyle = colourOf("card");
    ctx.fill();
    ctx.stroke();
  }
  // A miss is hollow, so that colour is not the only sign of it.
  for (const point of points) {
    circle(point, point.row.passed === false ? 3.25 : 4);
    ctx.fillStyle = ctx.strokeStyle = colourOf(outcomeOf(point.row).tone, point.row.onFront ? 1 : 0.7);
    if (point.row.passed === false) ctx.stroke();
    else ctx.fill();
  }
  ctx.restore();
}

function tellRow({ paths, figures }: SweepData, axes: Axes, row: SweepRow): HTMLElement {
  const results = axes.map((axis) => {
    const { label = "", unit = "number" } = figures[axis] ?? {};
    return `${label} ${formatValue(row.figures[axis] ?? null, unit)}`;
  });
  return element(
    "div",
    { class: `noted tone-${outcomeOf(row).tone}` },
    ...paths.map((path, index) => element("p", {}, `${path} = `, element("b", {}, row.values[index] ?? ""))),
    element("p", { class: "muted" }, [...results, outcomeOf(row).label].join(" · ")),
  );
}

function followPointer(plot: uPlot, points: readonly Point[], tell: (row: SweepRow) => HTMLElement): void {
  const tip = plot.over.appendChild(element("div", { class: "tip", hidden: "" }));
  const show = ({ offsetX, offsetY }: PointerEvent): void => {
    const distanceOf = ({ x, y }: Point): number =>
      Math.hypot(plot.valToPos(x, "x") - offsetX, plot.valToPos(y, "y") - offsetY);
    const near = points.filter((point) => distanceOf(point) <= REACH_PX).sort((a, b) => distanceOf(a) - distanceOf(b));
    const atSpot = near.filter(({ x, y }) => x === near[0]?.x && y === near[0].y);
    const untold = atSpot.length - MOST_TOLD;
    tip.hidden = atSpot.length === 0;
    tip.replaceChildren(
      ...atSpot.slice(0, MOST_TOLD).map(({ row }) => tell(row)),
      untold > 0 ? `and ${untold} more with the same figures` : "",
    );
    tip.style.left = `${Math.max(0, Math.min(offsetX + 14, plot.over.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${offsetY > HEIGHT_PX / 2 ? offsetY - tip.offsetHeight - 14 : offsetY + 14}px`;
  };
  plot.over.addEventListener("pointermove", show);
  plot.over.addEventListener("pointerdown", show);
  plot.over.addEventListener("pointerleave", ({ pointerType }) => (tip.hidden ||= pointerType !== "touch"));
}

/** Plots one figure against another, and returns the way to remove the plot. */
export function addSweepPlot(holder: HTMLElement, data: SweepData, rows: readonly SweepRow[], axes: Axes): () => void {
  const points = rows.flatMap((row) => {
    const [x, y] = axes.map((axis) => row.figures[axis]);
    return typeof x === "number" && typeof y === "number" ? [{ row, x, y }] : [];
  });
  const labelled = (axis: number, space: number): uPlot.Axis => ({
    ...valueAxis(data.figures[axis]?.unit ?? "number", space),
    label: data.figures[axis]?.label ?? "",
    labelFont: `600 12px ${getComputedStyle(document.body).fontFamily}`,
    labelSize: 22,
  });
  const [across, up] = [paddedRange(points.map(({ x }) => x)), paddedRange(points.map(({ y }) => y))];
  const options: uPlot.Options = {
    width: holder.clientWidth,
    height: HEIGHT_PX,
    padding: [8, EDGE_PX, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false, range: across }, y: { range: up } },
    axes: [{ ...labelled(axes[0], 72), size: 26 }, labelled(axes[1], 44)],
    series: [{}, { paths: () => null, points: { show: false } }],
    // On other axes than its own two, the front is no line.
    hooks: { draw: [(plot) => drawPoints(plot, points, axes[0] + axes[1] === 1)] },
  };
  const plot = new uPlot(options, [Array.from(across, Number), up], holder);
  followPointer(plot, points, (row) => tellRow(data, axes, row));
  const unplotted = rows.length - points.length;
  const note = `${unplotted} of ${rows.length} are not plotted, being invalid or without one of these figures.`;
  holder.append(unplotted > 0 ? element("p", { class: "note" }, note) : "");
  const undo = [
    onThemeChange(() => plot.redraw(false, true)),
    onResize(holder, () => plot.setSize({ width: holder.clientWidth, height: HEIGHT_PX })),
  ];
  return () => {
    for (const step of undo) step();
    plot.destroy();
    holder.replaceChildren();
  };
}
