import { naturalOrder } from "../../../model/names.js";
import { SUBJECTS_ON_SHOW, type Section } from "../../../wording/charts.js";
import type { Chart } from "../page-data.js";
import type { Marks } from "./chart-marks.js";
import { isAbout } from "./decisions.js";
import { choice, element, findingBadge, flaggedLabel } from "./dom.js";
import { addTimeChart } from "./time-chart.js";
import type { TimeView } from "./time-view.js";

/** Brings a subject onto the page, and returns where it is; null if this part of the page does not have it. */
export type Reveal = (subject: string) => HTMLElement | null;

interface Drawing {
  view: TimeView;
  marks: Marks;
}

/** Returns the ways to remove them. */
function addCharts(parent: HTMLElement, charts: readonly Chart[], { view, marks }: Drawing): (() => void)[] {
  return charts.map((chart) => addTimeChart(parent, chart, view, marks));
}

function isShownBy({ charts }: { charts: readonly Chart[] }, subject: string): boolean {
  return charts.some(({ about }) => isAbout(about, subject));
}

function showEach(parent: HTMLElement, { subjects }: Section<Chart>, drawing: Drawing): Reveal {
  const blocks = subjects.map(({ subject, label, charts }) => {
    const heading = element("h3", {}, label, ...findingBadge(drawing.marks.flagged.has(subject)));
    const block = parent.appendChild(element("div", { class: "subject" }, heading));
    addCharts(block, charts, drawing);
    return block;
  });
  return (subject) => blocks[subjects.findIndex((each) => isShownBy(each, subject))] ?? null;
}

function showOneAtATime(parent: HTMLElement, { subjects, noun }: Section<Chart>, drawing: Drawing): Reveal {
  let removers: (() => void)[] = [];
  const sorted = subjects.toSorted((a, b) => naturalOrder(a.label, b.label));
  const draw = (): void => {
    for (const remove of removers) remove();
    removers = addCharts(block, sorted[picker.select.selectedIndex]?.charts ?? [], drawing);
  };
  const labels = sorted.map(({ subject, label }) => flaggedLabel(label, drawing.marks.flagged.has(subject)));
  const picker = choice(`One ${noun} of ${subjects.length}`, labels, () => {
    draw();
    drawing.view.choose(sorted[picker.select.selectedIndex]?.subject ?? null);
  });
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
  addCharts(card, section.charts, { view, marks });
  const isFew = section.subjects.length <= (section.charts.length > 0 ? 1 : SUBJECTS_ON_SHOW);
  const reveal = (isFew ? showEach : showOneAtATime)(card, section, { view, marks });
  return (subject) => reveal(subject) ?? (isShownBy(section, subject) ? card : null);
}
