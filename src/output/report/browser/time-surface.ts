import { formatDuration } from "../../../model/duration.js";
import { element } from "./dom.js";
import type { TimeView } from "./time-view.js";

/** A shorter drag is a click. */
const SHORTEST_DRAG_PX = 6;
const CURSOR_STEPS = 60;

function stepCursor(view: TimeView, steps: number): void {
  const stepMs = Math.max(1000, view.lengthMs / CURSOR_STEPS);
  view.point(view.timeAt(view.cursorMs === null ? 0.5 : view.fractionOf(view.cursorMs + steps * stepMs)));
}

const KEYS = new Map<string, (view: TimeView, withShift: boolean) => void>([
  ["ArrowLeft", (view, withShift) => (withShift ? view.pan(-0.25) : stepCursor(view, -1))],
  ["ArrowRight", (view, withShift) => (withShift ? view.pan(0.25) : stepCursor(view, 1))],
  ["+", (view) => view.zoom(0.5)],
  ["=", (view) => view.zoom(0.5)],
  ["-", (view) => view.zoom(2)],
  ["0", (view) => view.showAll()],
  ["Escape", (view) => view.point(null)],
]);

function followKeys(surface: HTMLElement, view: TimeView): void {
  surface.addEventListener("keydown", (event) => {
    const act = KEYS.get(event.key);
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(view, event.shiftKey);
  });
}

function followPointer(surface: HTMLElement, view: TimeView): void {
  const timeOf = ({ clientX }: PointerEvent): number =>
    view.timeAt((clientX - surface.getBoundingClientRect().left) / surface.clientWidth);
  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    view.point(timeOf(event), timeOf(event));
  });
  surface.addEventListener("pointermove", (event) => view.point(timeOf(event), view.dragFromMs));
  surface.addEventListener("pointerup", (event) => {
    const ends = [view.dragFromMs ?? timeOf(event), timeOf(event)];
    const [fromMs, toMs] = [Math.min(...ends), Math.max(...ends)];
    const isDrag = ((toMs - fromMs) / view.lengthMs) * surface.clientWidth >= SHORTEST_DRAG_PX;
    if (isDrag) view.show(fromMs, toMs);
    view.point(timeOf(event));
  });
  // A finger leaves as it lifts, and should not take the cursor along.
  surface.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || view.point(null));
  surface.addEventListener("pointercancel", () => view.point(null));
  surface.addEventListener("dblclick", () => view.showAll());
}

export function placeOver(mark: HTMLElement, fromFraction: number, toFraction: number): void {
  mark.style.left = `${Math.min(fromFraction, toFraction) * 100}%`;
  mark.style.width = `${Math.abs(toFraction - fromFraction) * 100}%`;
}

function describeTime({ startEpochMs }: TimeView, timeMs: number): string {
  const clock = new Date(startEpochMs + timeMs).toUTCString();
  return `${formatDuration(timeMs)} · ${clock.slice(0, 3)} ${clock.slice(-12, -4)} UTC`;
}

/**
 * Makes an element as wide as the time axis show the shared cursor, and move it and zoom by pointer and keyboard.
 * While it has the pointer or the focus, it shows what `tell` returns beside the cursor. Returns the way to undo that.
 */
export function attachTimeSurface(
  surface: HTMLElement,
  view: TimeView,
  label: string,
  tell: (timeMs: number) => HTMLElement[],
): () => void {
  const cursor = element("div", { class: "cursor", hidden: "" });
  const tip = element("div", { class: "tip", role: "status", hidden: "" });
  surface.append(cursor, tip);
  surface.classList.add("surface");
  Object.assign(surface, { tabIndex: 0, role: "group", ariaLabel: label });
  followKeys(surface, view);
  followPointer(surface, view);
  return view.on("cursor", () => {
    const { cursorMs, dragFromMs } = view;
    cursor.hidden = cursorMs === null;
    tip.hidden = cursorMs === null || dragFromMs !== null || !surface.matches(":hover, :focus-visible");
    if (cursorMs === null) return;
    const fraction = view.fractionOf(cursorMs);
    placeOver(cursor, view.fractionOf(dragFromMs ?? cursorMs), fraction);
    if (tip.hidden) return;
    tip.replaceChildren(element("b", {}, describeTime(view, cursorMs)), ...tell(cursorMs));
    surface.classList.toggle("low", surface.getBoundingClientRect().bottom + tip.offsetHeight + 32 > innerHeight);
    const cursorPx = fraction * surface.clientWidth;
    const leftPx = fraction > 0.5 ? cursorPx - tip.offsetWidth - 12 : cursorPx + 12;
    tip.style.left = `${Math.max(0, Math.min(surface.clientWidth - tip.offsetWidth, leftPx))}px`;
  });
}
