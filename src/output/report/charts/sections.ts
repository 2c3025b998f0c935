import { ALL_EXPLAINERS } from "../../../controllers/explainers.js";
import {
  SUBJECTS_ON_SHOW,
  type ChartSource,
  type DraftChart,
  type DraftSection,
  type Section,
} from "../../../wording/charts.js";
import { BUDGET, fairShare } from "../budget.js";
import type { Chart } from "../page-data.js";
import { UTILIZATION_CHARTS_UP_TO } from "../../../experiments/charted-signals.js";
import { nodeSection } from "./nodes.js";
import { observedSection } from "./observed.js";
import { countCells, thinChart } from "./thin.js";
import { workloadSection } from "./workloads.js";

/** All that might be drawn of a run. */
export function draftSections(source: ChartSource): DraftSection[] {
  return [observedSection, workloadSection, ...ALL_EXPLAINERS.flatMap(({ charts }) => charts ?? []), nodeSection].map(
    (draft) => draft(source),
  );
}

function withoutDispensable(sections: readonly DraftSection[]): DraftSection[] {
  const telling = (charts: readonly DraftChart[]): DraftChart[] =>
    charts.flatMap(({ isDispensable, lines, ...heading }) =>
      isDispensable ? [] : { ...heading, lines: lines.filter((line) => !line.isDispensable) },
    );
  return sections
    .map((section) => ({
      ...section,
      charts: telling(section.charts),
      subjects: section.subjects.map((subject) => ({ ...subject, charts: telling(subject.charts) })),
    }))
    .filter(({ charts, subjects }) => charts.length + subjects.length > 0);
}

function describeOmissions({ noun, subjects }: DraftSection): string[] {
  const most = BUDGET.subjectsPerSection;
  const omitted = `Only ${most} of the ${subjects.length} ${noun}s have charts of their own, the most notable first.`;
  const utilization = `Cpu use against requests is charted only for up to ${UTILIZATION_CHARTS_UP_TO} workloads.`;
  return [
    ...(subjects.length > most ? [omitted] : []),
    ...(noun === "workload" && subjects.length > UTILIZATION_CHARTS_UP_TO ? [utilization] : []),
  ];
}

/** The cells for each chart. Totals and each section's first few subjects have a claim on half of the budget. */
function shareCells(sections: readonly DraftSection[]): { leading: number; other: number } {
  const sizesOf = (holders: readonly { charts: DraftChart[] }[]): number[] =>
    holders.flatMap(({ charts }) => charts.map((chart) => Math.min(BUDGET.cellsPerChart, countCells(chart))));
  const leading = sizesOf(sections.flatMap((section) => [section, ...section.subjects.slice(0, SUBJECTS_ON_SHOW)]));
  const others = sizesOf(sections.flatMap(({ subjects }) => subjects.slice(SUBJECTS_ON_SHOW)));
  const shareBeside = (sizes: number[], rivals: number[]): number => {
    const leftByRivals = rivals.reduce((left, size) => left - size, BUDGET.chartCells);
    return Math.min(BUDGET.cellsPerChart, fairShare(sizes, Math.max(BUDGET.chartCells / 2, leftByRivals)));
  };
  return { leading: shareBeside(leading, others), other: shareBeside(others, leading) };
}

/** Cuts the charts to the page's budget, with the notable subjects leading their sections. */
export function fitSections(
  drafts: readonly DraftSection[],
  notableSubjects: readonly string[],
): { sections: Section<Chart>[]; notes: string[] } {
  const notable = new Set(notableSubjects);
  const kept = withoutDispensable(drafts).map((section) => ({
    ...section,
    subjects: section.subjects
      .toSorted((a, b) => Number(notable.has(b.subject)) - Number(notable.has(a.subject)))
      .slice(0, BUDGET.subjectsPerSection),
  }));
  const { leading, other } = shareCells(kept);
  const thinAll = (charts: readonly DraftChart[], cells: number): Chart[] =>
    charts.map((chart) => thinChart(chart, cells));
  const sections = kept.map((section) => ({
    ...section,
    charts: thinAll(section.charts, leading),
    subjects: section.subjects.map((subject, index) => ({
      ...subject,
      charts: thinAll(subject.charts, index < SUBJECTS_ON_SHOW ? leading : other),
    })),
  }));
  return { sections, notes: drafts.flatMap(describeOmissions) };
}
