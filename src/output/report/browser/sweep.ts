import { formatValue } from "../../../model/numbers.js";
import { outcomeOf } from "../outcomes.js";
import type { SweepData, SweepRow } from "../page-data.js";
import { settingRanks } from "../setting-order.js";
import { toneClass } from "../tones.js";
import { button, choice, element, searchBox, searchFor, slot } from "./dom.js";
import { pager } from "./pager.js";
import { addSweepPlot } from "./sweep-plot.js";

const PAGE_SIZE = 25;
const FILTERS: [label: string, isShown: (row: SweepRow) => boolean][] = [
  ["all", () => true],
  ["on the front", ({ onFront }) => onFront],
  ["meeting the expectations", ({ passed }) => passed === true],
  ["invalid", ({ problem }) => problem !== null],
];

function plotKey(rows: readonly SweepRow[]): HTMLElement {
  const outcomes = new Map(rows.filter(({ problem }) => problem === null).map((row) => [row.passed, outcomeOf(row)]));
  const item = (shape: string, tone: string, label: string): HTMLElement =>
    element("li", {}, element("i", { class: `swatch ${shape} ${toneClass(tone)}` }), label);
  const items = [...outcomes].map(([passed, { label, tone }]) => item(passed === false ? "ring" : "dot", tone, label));
  return element("ul", { class: "legend" }, ...items, item("ring", "wanted", "on the trade-off front"));
}

function addPlot(parent: HTMLElement, data: SweepData): void {
  const holder = element("div", { class: "plot", role: "img", "aria-label": "The table's combinations, plotted" });
  let remove: (() => void) | undefined;
  const draw = (): void => {
    remove?.();
    remove = addSweepPlot(holder, data, data.rows, [across.select.selectedIndex, up.select.selectedIndex]);
  };
  const labels = data.figures.map(({ label }) => label);
  const [across, up] = [choice("Across", labels, draw), choice("Up", labels, draw)];
  up.select.selectedIndex = Math.min(1, labels.length - 1);
  parent.append(element("div", { class: "controls" }, across.root, up.root, plotKey(data.rows)), holder);
  draw();
}

function tableRow({ figures }: SweepData, row: SweepRow): HTMLElement {
  const { label, tone } = outcomeOf(row);
  const results =
    row.problem === null
      ? figures.map(({ unit }, index) => element("td", {}, formatValue(row.figures[index] ?? null, unit)))
      : [element("td", { class: "text", colspan: String(figures.length) }, row.problem)];
  const front = row.onFront ? [" ", element("span", { class: "badge tone-wanted" }, "front")] : [];
  return element(
    "tr",
    {},
    element("td", { class: "outcome" }, element("span", { class: `badge ${toneClass(tone)}` }, label), ...front),
    ...row.values.map((value) => element("td", { class: "setting" }, value)),
    ...results,
  );
}

/** A missing figure sorts last. */
function compareCells(a: number | null, b: number | null, direction: number): number {
  return a === null || b === null ? Number(a === null) - Number(b === null) : direction * (a - b);
}

function addTable(parent: HTMLElement, data: SweepData): void {
  const body = element("tbody");
  const pages = pager<SweepRow>("combinations", PAGE_SIZE, (page) =>
    body.replaceChildren(...page.map((row) => tableRow(data, row))),
  );
  const sorting = { column: data.paths.length, direction: 1 };
  const ranks = data.paths.map((_, column) => settingRanks(data.rows.map(({ values }) => values[column] ?? "")));
  const cellOf = ({ values, figures }: SweepRow): number | null =>
    ranks[sorting.column]?.get(values[sorting.column] ?? "") ?? figures[sorting.column - values.length] ?? null;
  const textOf = ({ values, problem }: SweepRow): string =>
    [...data.paths.map((path, index) => `${path}=${values[index]}`), problem].join(" ").toLowerCase();
  const update = (): void => {
    const matches = searchFor(search);
    const isShown = FILTERS[filter.select.selectedIndex]?.[1];
    const rows = data.rows.filter((row) => isShown?.(row) && matches(textOf(row)));
    pages.show(rows.sort((a, b) => compareCells(cellOf(a), cellOf(b), sorting.direction)));
    const order = sorting.direction > 0 ? "ascending" : "descending";
    headings.forEach((heading, column) => (heading.ariaSort = column === sorting.column ? order : null));
  };
  const headings = [...data.paths, ...data.figures.map(({ label }) => label)].map((label, column) => {
    const sortBy = (): void => {
      Object.assign(sorting, { column, direction: column === sorting.column ? -sorting.direction : 1 });
      update();
    };
    // A long path may break after each dot.
    return element("th", { scope: "col" }, button(label.replaceAll(".", ".\u200b"), sortBy, { class: "link" }));
  });
  const search = searchBox("Search settings", update);
  const filterLabels = FILTERS.map(([label]) => label);
  const filter = choice("Show", filterLabels, update);
  const head = element("thead", {}, element("tr", {}, element("th", { scope: "col" }, "outcome"), ...headings));
  const table = element("div", { class: "scroller" }, element("table", {}, head, body));
  parent.append(element("div", { class: "controls" }, search, filter.root, pages.root), table);
  update();
}

export function drawSweep(data: SweepData): void {
  const [plot, table] = [slot("plot"), slot("table")];
  if (plot) addPlot(plot, data);
  if (table) addTable(table, data);
}
