import { element } from "./dom.js";
import { placeOver } from "./time-surface.js";
import type { TimeView } from "./time-view.js";

/** Lays the highlighted spans over an element as wide as the time axis, if it shows one of their subjects. */
export function drawHighlight(parent: HTMLElement, view: TimeView, shows: (subject: string) => boolean): void {
  for (const mark of parent.querySelectorAll(":scope > .highlight")) mark.remove();
  if (!view.focus?.subjects.some(shows)) return;
  for (const { fromMs, toMs } of view.focus.spans) {
    if (toMs < view.fromMs || fromMs > view.toMs) continue;
    const mark = parent.appendChild(element("div", { class: "highlight" }));
    placeOver(mark, Math.max(0, view.fractionOf(fromMs)), Math.min(1, view.fractionOf(toMs)));
  }
}
