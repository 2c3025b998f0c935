import { lastIndexAtOrBefore } from "../../../engine/track.js";
import { formatDuration } from "../../../model/duration.js";
import { fromGaps } from "../packing.js";
import type { Chart, TimelineData } from "../page-data.js";
import { toneClass } from "../tones.js";
import { button, element } from "./dom.js";
import { placeOver } from "./time-surface.js";
import type { TimeView } from "./time-view.js";

const OUTLINE_STEPS = 300;

/** The shape of a chart's first line over the whole run, to find one's way by. */
function outline({ gapsSeconds, lines }: Chart, durationMs: number): HTMLElement {
  const timesMs = fromGaps(gapsSeconds);
  const indexAt = (step: number): number => lastIndexAtOrBefore(timesMs, (step / OUTLINE_STEPS) * durationMs);
  const peaks = Array.from({ length: OUTLINE_STEPS + 1 }, (_, step) =>
    Math.max(0, ...(lines[0]?.values.slice(indexAt(step), indexAt(step + 1) + 1).map(Number) ?? [])),
  );
  const top = Math.max(...peaks) || 1;
  const corners = peaks.map((peak, step) => `${(100 * step) / OUTLINE_STEPS}% ${100 - (90 * peak) / top}%`);
  const shape = element("div", { class: "outline" });
  shape.style.clipPath = `polygon(0 100%, ${corners.join()}, 100% 100%)`;
  return shape;
}

/** The whole run with its spans, and the part of it that is on show. Pressing it moves the window there. */
function overview(view: TimeView, { spans, sections }: TimelineData): HTMLElement {
  const charts = sections.flatMap((section) => [section, ...section.subjects]).flatMap((holder) => holder.charts);
  const shape = charts
    .filter(({ lines }) => new Set(lines[0]?.values).size > 1)
    .slice(0, 1)
    .map((chart) => outline(chart, view.durationMs));
  const frame = element("div", { class: "frame" });
  const marks = spans.map(({ kind, fromMs, toMs, label }) => {
    const mark = element("div", { class: `span ${toneClass(kind)}`, title: label });
    placeOver(mark, fromMs / view.durationMs, toMs / view.durationMs);
    return mark;
  });
  const bar = element("div", { class: "overview", "aria-hidden": "true" }, frame, ...shape, ...marks);
  const centreOn = ({ clientX, buttons }: PointerEvent): void => {
    const timeMs = ((clientX - bar.getBoundingClientRect().left) / bar.clientWidth) * view.durationMs;
    if (buttons === 1) view.show(timeMs - view.lengthMs / 2, timeMs + view.lengthMs / 2);
  };
  bar.addEventListener("pointerdown", centreOn);
  bar.addEventListener("pointermove", centreOn);
  view.on("window", () => placeOver(frame, view.fromMs / view.durationMs, view.toMs / view.durationMs));
  return bar;
}

export function toolbar(view: TimeView, data: TimelineData): HTMLElement[] {
  const range = element("output", { "aria-label": "Time on show" });
  view.on("window", () => (range.value = `${formatDuration(view.fromMs)} – ${formatDuration(view.toMs)}`));
  const iconButton = (icon: string, label: string, onPress: () => void): HTMLElement =>
    button(icon, onPress, { "aria-label": label, title: label });
  const controls = element(
    "div",
    { class: "buttons" },
    iconButton("‹", "Earlier", () => view.pan(-0.5)),
    iconButton("−", "Zoom out", () => view.zoom(2)),
    iconButton("+", "Zoom in", () => view.zoom(0.5)),
    iconButton("›", "Later", () => view.pan(0.5)),
    button("Whole run", () => view.showAll()),
  );
  return [range, overview(view, data), controls];
}
