import { SUBJECTS_ON_SHOW, type Section } from "../../../wording/charts.js";
import type { Chart } from "../page-data.js";
import type { Marks } from "./chart-marks.js";
import { isAbout } from "./decisions.js";
import { choice, element } from "./dom.js";
import { addTimeChart } from "./time-chart.js";
import type { TimeView } from "./time-view.js";

/** Brings a subject onto the page, and returns where it is; null if this part of the page does not have it. */
export type Reveal = (subject: string) => HTMLElement | null;

type AddCharts = (parent: HTMLElement, charts: readonly Chart[]) => (() => void)[];

function isShownBy({ charts }: { charts: readonly Chart[] }, subject: string): boolean {
  return charts.some(({ about }) => isAbout(about, subject));
}

function showEach(parent: HTMLElement, { subjects }: Section<Chart>, addCharts: AddCharts): Reveal {
  const blocks = subjects.map(({ label, charts }) => {
    const block = parent.appendChild(element("div", { class: "subject" }, element("h3", {}, label)));
    addCharts(block, charts);
    return block;
  });
  return (subject) => blocks[subjects.findIndex((each) => isShownBy(each, subject))] ?? null;
}

function showOneAtATime(parent: HTMLElement, { subjects, noun }: Section<Chart>, addCharts: AddCharts): Reveal {
  let removers: (() => void)[] = [];
  const sorted = subjects.toSorted((a, b) => (a.label < b.label ? -1 : 1));
  const draw = (): void => {
    for (const remove of removers) remove();
    removers = addCharts(block, sorted[picker.select.selectedIndex]?.charts ?? []);
  };
  const labels = sorted.map(({ label }) => label);
  const picker = choice(`One ${noun} of ${subjects.length}`, labels, draw);
  const block = parent.appendChild(element("div", { class: "subject" }, picker.root));
  const reveal: Reveal = (subject) => {
    const index = sorted.findIndex((each) => isShownBy(each, subject));
    if (index < 0) return null;
    picker.select.selectedIndex = index;
    draw();
    return block;
  };
  reveal(subjects[0]?.subject ?? "");
  return reveal;
}

export function addSection(parent: HTMLElement, section: Section<Chart>, view: TimeView, marks: Marks): Reveal {
  const card = parent.appendChild(element("section", { class: "card" }, element("h2", {}, section.title)));
  const addCharts: AddCharts = (holder, charts) => charts.map((chart) => addTimeChart(holder, chart, view, marks));
  addCharts(card, section.charts);
  const isFew = section.subjects.length <= (section.charts.length > 0 ? 1 : SUBJECTS_ON_SHOW);
  const reveal = (isFew ? showEach : showOneAtATime)(card, section, addCharts);
  return (subject) => reveal(subject) ?? (isShownBy(section, subject) ? card : null);
}
