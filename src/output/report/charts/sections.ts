import { BUDGET, fairShare } from "../budget.js";
import type { Section } from "../page-data.js";
import { UTILIZATION_CHARTS_UP_TO } from "../recording.js";
import type { ChartSource, DraftChart, DraftSection } from "./draft.js";
import { nodeSection } from "./nodes.js";
import { observedSection } from "./observed.js";
import { runnerSection } from "./runners.js";
import { countCells, thinChart } from "./thin.js";
import { workloadSection } from "./workloads.js";

/** The sections that apply to a run. */
export function draftSections(source: ChartSource): DraftSection[] {
  return [observedSection, workloadSection, runnerSection, nodeSection]
    .map((draft) => draft(source))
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

/** Cuts the charts to the page's budget. Totals are served first, and the notable subjects lead their sections. */
export function fitSections(
  drafts: readonly DraftSection[],
  notableSubjects: readonly string[],
): { sections: Section[]; notes: string[] } {
  const notable = new Set(notableSubjects);
  const kept = drafts.map((section) => ({
    ...section,
    subjects: section.subjects
      .toSorted((a, b) => Number(notable.has(b.subject)) - Number(notable.has(a.subject)))
      .slice(0, BUDGET.subjectsPerSection),
  }));
  const sizeOf = (chart: DraftChart): number => Math.min(BUDGET.cellsPerChart, countCells(chart));
  const totalCells = kept.flatMap(({ charts }) => charts).reduce((sum, chart) => sum + sizeOf(chart), 0);
  const sizes = kept.flatMap(({ subjects }) => subjects.flatMap(({ charts }) => charts.map(sizeOf)));
  const share = Math.min(BUDGET.cellsPerChart, fairShare(sizes, BUDGET.chartCells - totalCells));
  const sections = kept.map((section) => ({
    ...section,
    charts: section.charts.map((chart) => thinChart(chart, BUDGET.cellsPerChart)),
    subjects: section.subjects.map((each) => ({
      ...each,
      charts: each.charts.map((chart) => thinChart(chart, share)),
    })),
  }));
  return { sections, notes: drafts.flatMap(describeOmissions) };
}
