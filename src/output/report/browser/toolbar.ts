import { formatDuration } from "../../../model/duration.js";
import type { Span } from "../page-data.js";
import { toneClass } from "../tones.js";
import { button, element } from "./dom.js";
import { placeOver } from "./time-surface.js";
import type { TimeView } from "./time-view.js";

/** The whole run with its spans, and the part of it that is on show. Pressing it moves the window there. */
function overview(view: TimeView, spans: readonly Span[]): HTMLElement {
  const frame = element("div", { class: "frame" });
  const marks = spans.map(({ kind, fromMs, toMs, label }) => {
    const mark = element("div", { class: `span ${toneClass(kind)}`, title: label });
    placeOver(mark, fromMs / view.durationMs, toMs / view.durationMs);
    return mark;
  });
  const bar = element("div", { class: "overview", "aria-hidden": "true" }, frame, ...marks);
  const centreOn = ({ clientX, buttons }: PointerEvent): void => {
    const timeMs = ((clientX - bar.getBoundingClientRect().left) / bar.clientWidth) * view.durationMs;
    if (buttons === 1) view.show(timeMs - view.lengthMs / 2, timeMs + view.lengthMs / 2);
  };
  bar.addEventListener("pointerdown", centreOn);
  bar.addEventListener("pointermove", centreOn);
  view.on("window", () => placeOver(frame, view.fromMs / view.durationMs, view.toMs / view.durationMs));
  return bar;
}

export function toolbar(view: TimeView, spans: readonly Span[]): HTMLElement[] {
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
  return [range, overview(view, spans), controls];
}
