import uPlot from "uplot";
import { lastIndexAtOrBefore } from "../../../engine/track.js";
import { formatDuration } from "../../../model/duration.js";
import { formatValue } from "../../../model/numbers.js";
import type { LineStyle } from "../../../wording/charts.js";
import { fromGaps } from "../packing.js";
import type { Chart } from "../page-data.js";
import { toneClass } from "../tones.js";
import { EDGE_PX, timeAxis, valueAxis } from "./axes.js";
import { drawBaseline, drawDecisions, drawSpans, MARK_STRIP_PX, type Marks, tellMarks } from "./chart-marks.js";
import { isAbout } from "./decisions.js";
import { element, onResize } from "./dom.js";
import { drawHighlight } from "./highlight.js";
import { colourOf, onThemeChange } from "./theme.js";
import { attachTimeSurface } from "./time-surface.js";
import type { TimeView } from "./time-view.js";

type Line = Chart["lines"][number];

const STROKES: Record<LineStyle, { widthPx: number; dashPx: number[] }> = {
  line: { widthPx: 1.5, dashPx: [] },
  wide: { widthPx: 4, dashPx: [] },
  dashed: { widthPx: 1.5, dashPx: [5, 3] },
  area: { widthPx: 1.5, dashPx: [] },
  stack: { widthPx: 1, dashPx: [] },
  limit: { widthPx: 1, dashPx: [2, 3] },
};
const HEIGHT_PX = 164;
/** For a chart in which nothing ever changes. */
const FLAT_HEIGHT_PX = 84;
/** A limit is kept on the scale up to this many times the highest value on show. */
const NEAR_LIMIT = 1.6;

function seriesOf({ tone, style }: Line, index: number, lines: readonly Line[]): uPlot.Series {
  const restsOnAnother = style === "stack" && lines[index - 1]?.style === "stack";
  const isFilled = style === "area" || (style === "stack" && !restsOnAnother);
  return {
    stroke: () => colourOf(tone, style === "wide" ? 0.55 : 1),
    width: STROKES[style].widthPx,
    dash: STROKES[style].dashPx.map((px) => px * devicePixelRatio),
    paths: uPlot.paths.stepped?.({ align: 1, alignGaps: 1 }),
    points: { show: false },
    ...(isFilled && { fill: () => colourOf(tone, style === "area" ? 0.16 : 0.45) }),
  };
}

/** uPlot numbers its series from 1. */
function stackBands(lines: readonly Line[]): uPlot.Band[] {
  return lines.flatMap(({ style, tone }, index): uPlot.Band[] =>
    style === "stack" && lines[index - 1]?.style === "stack"
      ? [{ series: [index + 1, index], fill: () => colourOf(tone, 0.45) }]
      : [],
  );
}

/** The heights to draw: stacks add up, and each line's last value is repeated to reach the end of the run. */
function heightsOf(lines: readonly Line[]): (number | null)[][] {
  let floor: number[] = [];
  return lines.map(({ style, values }) => {
    const heights = [...values, values.at(-1) ?? null];
    return style === "stack" ? (floor = heights.map((value, index) => (value ?? 0) + (floor[index] ?? 0))) : heights;
  });
}

function peakOnShow(view: TimeView, timesMs: readonly number[], values: readonly (number | null)[]): number | null {
  const onShow = values.slice(lastIndexAtOrBefore(timesMs, view.fromMs), lastIndexAtOrBefore(timesMs, view.toMs) + 1);
  return onShow.reduce((peak, value) => (value === null ? peak : Math.max(peak ?? value, value)), null);
}

function scaleTop(lines: readonly Line[], peaks: readonly (number | null)[]): number {
  const highest = Math.max(0, ...peaks.map((peak, index) => (lines[index]?.style === "limit" ? 0 : (peak ?? 0))));
  const nearPeaks = peaks.map((peak) => (peak !== null && peak <= highest * NEAR_LIMIT ? peak : 0));
  return (Math.max(0, ...nearPeaks) || 1) * 1.08;
}

/** Shows each line's value at the cursor, or else its peak in the time on show. */
function legend(chart: Chart, timesMs: readonly number[], view: TimeView): { root: HTMLElement; update(): void } {
  const mode = element("li", { class: "muted" });
  const entries = chart.lines.map((line) => ({ ...line, figure: element("b") }));
  const items = entries.map(({ label, tone, style, figure }) =>
    element("li", {}, element("i", { class: `swatch ${style} ${toneClass(tone)}` }), `${label} `, figure),
  );
  const update = (): void => {
    const { cursorMs } = view;
    mode.textContent = cursorMs === null ? "peak" : `at ${formatDuration(cursorMs)}`;
    for (const { values, figure } of entries) {
      const value =
        cursorMs === null ? peakOnShow(view, timesMs, values) : values[lastIndexAtOrBefore(timesMs, cursorMs)];
      figure.textContent = formatValue(value ?? null, chart.unit);
    }
  };
  update();
  return { root: element("ul", { class: "legend" }, mode, ...items), update };
}

function caption({ title, unit, thinnedToMs }: Chart): HTMLElement {
  const remarks = [
    ...(unit === "cores" ? [unit] : []),
    ...(thinnedToMs === null ? [] : [`thinned to the highs and lows of each ${formatDuration(thinnedToMs)}`]),
  ];
  return element("span", { class: "title" }, title, element("small", {}, remarks.join(" · ")));
}

function plotChart(holder: HTMLElement, chart: Chart, timesMs: number[], view: TimeView, marks: Marks): uPlot {
  const heights = heightsOf(chart.lines);
  const top = (): number =>
    scaleTop(
      chart.lines,
      heights.map((values) => peakOnShow(view, timesMs, values)),
    );
  const isFlat = chart.gapsSeconds.length === 1;
  const options: uPlot.Options = {
    width: holder.clientWidth,
    height: isFlat ? FLAT_HEIGHT_PX : HEIGHT_PX,
    padding: [MARK_STRIP_PX, EDGE_PX, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false, range: () => [view.fromMs, view.toMs] }, y: { range: () => [0, top()] } },
    axes: [timeAxis(), valueAxis(chart.unit, isFlat ? 16 : 26)],
    series: [{}, ...chart.lines.map(seriesOf)],
    bands: stackBands(chart.lines),
    hooks: {
      drawAxes: [(plot) => drawSpans(plot, view, marks, "tint")],
      // A run's line at zero is an answer where runs are compared.
      draw: [
        ...(marks.runs.length > 0 ? [] : [drawBaseline]),
        (plot) => drawSpans(plot, view, marks, "edge"),
        (plot) => drawDecisions(plot, view, marks),
      ],
    },
  };
  return new uPlot(options, [[...timesMs, view.durationMs + 1], ...heights], holder);
}

/** Draws a chart at the end of `parent`, and returns the way to remove it. */
export function addTimeChart(parent: HTMLElement, chart: Chart, view: TimeView, all: Marks): () => void {
  const marks = {
    ...all,
    spans: all.spans.filter(({ subject }) => subject === null || isAbout(chart.about, subject)),
    decisions: all.decisions.filter(({ subject }) => isAbout(chart.about, subject)),
  };
  const timesMs = fromGaps(chart.gapsSeconds);
  const key = legend(chart, timesMs, view);
  const holder = element("div", { class: "plot" });
  const figure = element("figure", { class: "chart" }, element("figcaption", {}, caption(chart), key.root), holder);
  parent.append(figure);
  const plot = plotChart(holder, chart, timesMs, view, marks);
  const highlight = (): void => drawHighlight(plot.over, view, (subject) => isAbout(chart.about, subject));
  highlight();
  const undo = [
    view.on("focus", highlight),
    view.on("window", highlight),
    attachTimeSurface(plot.over, view, chart.title, (timeMs) =>
      tellMarks(marks, timeMs, view.lengthMs / plot.over.clientWidth),
    ),
    view.on("cursor", key.update),
    view.on("window", () => plot.setScale("x", { min: view.fromMs, max: view.toMs })),
    onThemeChange(() => plot.redraw(false, true)),
    onResize(holder, () => plot.setSize({ width: holder.clientWidth, height: plot.height })),
  ];
  return () => {
    for (const step of undo) step();
    plot.destroy();
    figure.remove();
  };
}
