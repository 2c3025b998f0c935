import type uPlot from "uplot";
import { formatDuration } from "../../../model/duration.js";
import { subjectName } from "../../../model/subject.js";
import type { Span } from "../page-data.js";
import { toneClass } from "../tones.js";
import type { LoggedDecision } from "./decisions.js";
import { element } from "./dom.js";
import { colourOf } from "./theme.js";
import type { TimeView } from "./time-view.js";

/** The strip above a plot that holds the decisions. */
export const MARK_STRIP_PX = 16;
const MARK_RADIUS_PX = 3.5;
const MARK_SPACE_PX = 8;
const REACH_PX = 5;
const MOST_TOLD = 4;

export interface Marks {
  spans: readonly Span[];
  decisions: readonly LoggedDecision[];
  /** Empty for a single run. */
  runs: readonly string[];
  /** The subjects that have a finding. */
  flagged: ReadonlySet<string>;
}

function toneOf({ runs }: Marks, { run, direction }: LoggedDecision): string | number {
  return runs.length > 0 ? run : direction;
}

function pixelOf({ bbox }: uPlot, view: TimeView, timeMs: number): number {
  return bbox.left + Math.min(1, Math.max(0, view.fractionOf(timeMs))) * bbox.width;
}

/** Tints each span behind the lines, or, over them, rules it off along an edge. */
export function drawSpans(plot: uPlot, view: TimeView, { spans }: Marks, part: "tint" | "edge"): void {
  const { ctx, bbox } = plot;
  ctx.save();
  for (const { kind, fromMs, toMs } of spans) {
    if (toMs < view.fromMs || fromMs > view.toMs) continue;
    const left = pixelOf(plot, view, fromMs);
    const width = Math.max(devicePixelRatio * 1.5, pixelOf(plot, view, toMs) - left);
    // Failures go along the foot, so that one which overlaps a fault hides neither.
    const edgeTop = kind === "failure" ? bbox.top + bbox.height - devicePixelRatio : bbox.top;
    ctx.fillStyle = colourOf(kind, part === "edge" ? 1 : fromMs === toMs ? 0.7 : kind === "unmeasured" ? 0.18 : 0.09);
    if (part === "tint") ctx.fillRect(left, bbox.top, width, bbox.height);
    else ctx.fillRect(left, edgeTop, width, (kind === "failure" ? 3 : 2) * devicePixelRatio);
  }
  ctx.restore();
}

/** Covers lines that rest at zero: a red one would look like trouble where there is none. */
export function drawBaseline({ ctx, bbox }: uPlot): void {
  ctx.save();
  ctx.fillStyle = colourOf("border");
  ctx.fillRect(bbox.left, bbox.top + bbox.height - devicePixelRatio, bbox.width + 1, 2.5 * devicePixelRatio);
  ctx.restore();
}

function drawMark(ctx: CanvasRenderingContext2D, x: number, y: number, direction: LoggedDecision["direction"]): void {
  const radius = MARK_RADIUS_PX * devicePixelRatio;
  const pointing = direction === "up" ? -radius : radius;
  ctx.beginPath();
  if (direction === "other") {
    ctx.arc(x, y, radius * 0.6, 0, 2 * Math.PI);
  } else {
    ctx.moveTo(x, y + pointing * 0.85);
    ctx.lineTo(x - radius, y - pointing * 0.85);
    ctx.lineTo(x + radius, y - pointing * 0.85);
  }
  ctx.fill();
}

/** Rises sit a little higher than falls. A mark that would cover the one before is left to a closer zoom. */
export function drawDecisions(plot: uPlot, view: TimeView, marks: Marks): void {
  const heightsPx = { up: 4, other: 7.5, down: 11 };
  const lastDrawn = new Map<string, number>();
  plot.ctx.save();
  for (const decision of marks.decisions) {
    if (decision.atMs < view.fromMs || decision.atMs > view.toMs) continue;
    const { direction, run } = decision;
    const x = pixelOf(plot, view, decision.atMs);
    const rivals = direction === "other" ? Object.keys(heightsPx) : [direction];
    if (rivals.some((rival) => x - (lastDrawn.get(rival + run) ?? -Infinity) < MARK_SPACE_PX * devicePixelRatio))
      continue;
    lastDrawn.set(direction + run, x);
    plot.ctx.fillStyle = colourOf(toneOf(marks, decision), 0.85);
    drawMark(plot.ctx, x, heightsPx[direction] * devicePixelRatio, direction);
  }
  plot.ctx.restore();
}

function toldLine(tone: string | number, text: string): HTMLElement {
  return element("p", { class: `noted ${toneClass(tone)}` }, text);
}

/** The spans and decisions at or next to a time. */
export function tellMarks(marks: Marks, timeMs: number, msPerPixel: number): HTMLElement[] {
  const reachMs = REACH_PX * msPerPixel;
  const spans = marks.spans.filter(({ fromMs, toMs }) => fromMs - reachMs <= timeMs && timeMs <= toMs + reachMs);
  const near = marks.decisions.filter(({ atMs }) => Math.abs(atMs - timeMs) <= reachMs);
  const nearest = near.toSorted((a, b) => Math.abs(a.atMs - timeMs) - Math.abs(b.atMs - timeMs)).slice(0, MOST_TOLD);
  const untold = near.length - nearest.length + Math.max(0, spans.length - MOST_TOLD);
  return [
    ...spans.slice(0, MOST_TOLD).map(({ kind, label }) => toldLine(kind, label)),
    ...near
      .filter((decision) => nearest.includes(decision))
      .map((decision) => {
        const { atMs, subject, change, action, message } = decision;
        const text = `${formatDuration(atMs)} ${subjectName(subject)} ${change || action}: ${message}`;
        return toldLine(toneOf(marks, decision), text);
      }),
    ...(untold > 0 ? [element("p", { class: "muted" }, `and ${untold} more nearby`)] : []),
  ];
}
