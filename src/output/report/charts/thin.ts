import type { SignalValue } from "../../../engine/track.js";
import { HOUR_MS } from "../../../model/duration.js";
import type { Unit } from "../../../model/signals.js";
import type { DraftChart } from "../../../wording/charts.js";
import { changeTimes, valuesAt } from "../../../wording/tracks.js";
import { toGaps } from "../packing.js";
import type { Chart } from "../page-data.js";

/** Four significant digits, but never coarser than a whole number, or than a cent. */
function plotted(value: SignalValue | undefined, unit: Unit): number | null {
  if (value === null || value === undefined) return null;
  const number = Number(value);
  if ((unit === "money" || unit === "dollars") && number >= 10) return Number(number.toFixed(2));
  return Number.isInteger(number) || number >= 1000 ? Math.round(number) : Number(number.toPrecision(4));
}

/** Marks where a column is lowest and highest from `start` up to `end`, and where it first has no value. */
function markExtremes(column: readonly SignalValue[], start: number, end: number, kept: Set<number>): void {
  let [low, high, gap] = [-1, -1, -1];
  let [lowest, highest] = [Infinity, -Infinity];
  for (let index = start; index < end; index++) {
    const value = Number(column[index] ?? NaN);
    if (Number.isNaN(value) && gap < 0) gap = index;
    if (value < lowest) {
      lowest = value;
      low = index;
    }
    if (value > highest) {
      highest = value;
      high = index;
    }
  }
  for (const index of [low, high, gap]) if (index >= 0) kept.add(index);
}

/** Keeps each column's extremes in every stretch, and the stretch's last instant, whose values may hold for long. */
function extremeIndexes(timesMs: readonly number[], columns: readonly SignalValue[][], stretchMs: number): number[] {
  const kept = new Set([0]);
  let start = 0;
  timesMs.forEach((timeMs, index) => {
    if (Math.floor((timesMs[index + 1] ?? Infinity) / stretchMs) === Math.floor(timeMs / stretchMs)) return;
    for (const column of columns) markExtremes(column, start, index + 1, kept);
    kept.add(index);
    start = index + 1;
  });
  return [...kept].sort((a, b) => a - b);
}

function roundStretchMs(atLeastMs: number): number {
  const unitMs = [HOUR_MS, 60_000].find((each) => atLeastMs > 2 * each) ?? 1000;
  return Math.max(1, Math.ceil(atLeastMs / unitMs)) * unitMs;
}

function thinned(
  timesMs: readonly number[],
  columns: readonly SignalValue[][],
  mostRows: number,
): { indexes: number[]; stretchMs: number | null } {
  if (timesMs.length <= mostRows) return { indexes: [...timesMs.keys()], stretchMs: null };
  const lastMs = timesMs.at(-1) ?? 0;
  let stretchMs = roundStretchMs((3 * lastMs) / mostRows);
  for (;;) {
    const indexes = extremeIndexes(timesMs, columns, stretchMs);
    if (indexes.length <= mostRows || stretchMs > lastMs) return { indexes, stretchMs };
    stretchMs = roundStretchMs((1.1 * stretchMs * indexes.length) / mostRows);
  }
}

/** An amount of memory has about three times the digits of other values. */
function cellsPerInstant({ lines, unit }: DraftChart): number {
  return 1 + lines.length * (unit === "bytes" ? 3 : 1);
}

/** The room that a chart would take whole. */
export function countCells(chart: DraftChart): number {
  return changeTimes(chart.lines.map(({ track }) => track)).length * cellsPerInstant(chart);
}

/** Thinning drops whole instants, so the values that remain were all true together. */
export function thinChart(chart: DraftChart, mostCells: number): Chart {
  const { lines, ...heading } = chart;
  const timesMs = changeTimes(lines.map(({ track }) => track));
  const columns = lines.map(({ track }) => valuesAt(track, timesMs));
  const { indexes, stretchMs } = thinned(timesMs, columns, Math.max(1, mostCells / cellsPerInstant(chart)));
  return {
    ...heading,
    gapsSeconds: toGaps(indexes.map((index) => timesMs[index] ?? 0)),
    lines: lines.map(({ label, tone, style }, line) => ({
      label,
      tone,
      style,
      values: indexes.map((index) => plotted(columns[line]?.[index], heading.unit)),
    })),
    thinnedToMs: Math.max(stretchMs ?? 0, ...lines.map(({ track }) => track.thinnedToMs ?? 0)) || null,
  };
}
