import type uPlot from "uplot";
import { formatDuration } from "../../../model/duration.js";
import { formatValue, rounded } from "../../../model/numbers.js";
import type { Unit } from "../../../model/signals.js";
import { element } from "./dom.js";
import { colourOf } from "./theme.js";
import type { TimeView } from "./time-view.js";

/** The style sheet's `--axis` and `--edge`, which keep the lanes under the charts' time axis. */
const AXIS_PX = 52;
export const EDGE_PX = 16;

const powersOfTen = Array.from({ length: 19 }, (_, index) => Number(`1e${index - 6}`));
const DECIMAL_STEPS = powersOfTen.flatMap((power) => [1, 2, 5].map((digit) => Number((digit * power).toPrecision(1))));
const SECOND_STEPS = [
  ...[1, 2, 5, 15, 30].flatMap((step) => [step, step * 60]),
  600,
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3600),
  ...[1, 2, 5, 10, 30, 100, 365, 1000, 5000].map((days) => days * 86_400),
].sort((a, b) => a - b);
const TIME_STEPS_MS = SECOND_STEPS.map((seconds) => seconds * 1000);
const TIME_TICK_SPACE_PX = 60;
const STEPS = new Map<Unit, number[]>([
  ["count", DECIMAL_STEPS.filter((step) => step >= 1)],
  ["boolean", [1]],
  ["bytes", Array.from({ length: 60 }, (_, power) => 2 ** power)],
  ["seconds", SECOND_STEPS],
]);

function tickText(value: number, unit: Unit): string {
  if (unit === "bytes" || unit === "seconds" || value < 100_000) return formatValue(value, unit).replace(/\.00$/, "");
  return value < 1e6 ? `${rounded(value / 1e3)}k` : `${rounded(value / 1e6)}M`;
}

function axis(incrs: number[], space: number, text: (value: number) => string): uPlot.Axis {
  return {
    incrs,
    space,
    values: (_, ticks) => ticks.map(text),
    font: `11px ${getComputedStyle(document.body).fontFamily}`,
    stroke: () => colourOf("muted"),
    grid: { stroke: () => colourOf("rule"), width: 1 },
    ticks: { show: false },
    gap: 6,
  };
}

export function valueAxis(unit: Unit, space: number): uPlot.Axis {
  return { ...axis(STEPS.get(unit) ?? DECIMAL_STEPS, space, (value) => tickText(value, unit)), size: AXIS_PX };
}

export function timeAxis(): uPlot.Axis {
  return { ...axis(TIME_STEPS_MS, TIME_TICK_SPACE_PX, formatDuration), size: 24 };
}

/** The same ticks as a chart's, for what uPlot does not draw. */
export function timeTicks(view: TimeView, widthPx: number): HTMLElement[] {
  const stepMs = TIME_STEPS_MS.find((each) => (each / view.lengthMs) * widthPx >= TIME_TICK_SPACE_PX) ?? view.lengthMs;
  const ticks: HTMLElement[] = [];
  for (let timeMs = Math.ceil(view.fromMs / stepMs) * stepMs; timeMs <= view.toMs; timeMs += stepMs) {
    const tick = element("span", {}, formatDuration(timeMs));
    tick.style.left = `${view.fractionOf(timeMs) * 100}%`;
    ticks.push(tick);
  }
  return ticks;
}
