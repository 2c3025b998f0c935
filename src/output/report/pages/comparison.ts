import { listFigures } from "../../../analysis/summary-figures.js";
import { formatDuration } from "../../../model/duration.js";
import { naturalOrder } from "../../../model/names.js";
import { formatValue } from "../../../model/numbers.js";
import { figuresIn } from "../../../model/run.js";
import { hasUnlimitedCapacity } from "../../../model/scenario.js";
import type { Unit } from "../../../model/signals.js";
import { partsOf } from "../../../model/subject.js";
import { letterOf } from "../../experiments/comparison.js";
import { formatChange } from "../../experiments/phrases.js";
import { overlaySections } from "../charts/overlay.js";
import { draftSections } from "../charts/sections.js";
import type { ReportedComparison } from "../inputs.js";
import { abreast, card, folded, notes, runName, showButton, table } from "./blocks.js";
import type { Page } from "./frame.js";
import { headlineFigures } from "./headline.js";
import { type Content, markup, type Markup } from "./markup.js";
import { describeSetting, timeline } from "./timeline.js";
import { expectationsCard, findingItem, findingsCard, verdictBadge, warningsCard } from "./verdicts.js";

const SERVICE_FIGURES = new Map([
  ["secondsUnmet", "demand unmet for"],
  ["pendingP95", "pod wait, p95"],
  ["waitP95", "job wait, p95"],
]);
const SERVICE_ROWS = 10;

type Runs = ReportedComparison["runs"];

interface NamedFigure {
  name: string;
  unit: Unit;
  value: number | null;
}

interface FigureRow {
  name: string;
  unit: Unit;
  values: (number | null)[];
}

function sideBySide(figuresByRun: readonly (readonly NamedFigure[])[]): FigureRow[] {
  const rows = new Map<string, FigureRow>();
  figuresByRun.forEach((figures, run) => {
    for (const { name, unit, value } of figures) {
      const row = rows.get(name) ?? { name, unit, values: figuresByRun.map(() => null) };
      row.values[run] = value;
      rows.set(name, row);
    }
  });
  return [...rows.values()];
}

function figureCells({ name, unit, values }: FigureRow): Content[] {
  const [baseline = null] = values;
  const cells = values.map((value) => {
    if (value === null || baseline === null || value === baseline) return formatValue(value, unit);
    const change = formatChange({ amount: value - baseline, insideSpread: false, onEverySeed: false }, baseline, unit);
    return markup`<b>${formatValue(value, unit)}</b> <small>${change}</small>`;
  });
  return [name, ...cells];
}

/** A headline figure is that of the worst subject, which would hide another that changes far more. Those that suffer come first. */
function serviceRows(all: readonly FigureRow[], runs: Runs): FigureRow[] {
  const isOneOfSeveral = (scope: string): boolean =>
    runs.some(({ evaluation }) => Object.keys(figuresIn(evaluation.run.summary, scope)).length > 1);
  const changes = ({ values }: FigureRow): number[] => values.slice(1).map((value) => (value ?? 0) - (values[0] ?? 0));
  const rise = (row: FigureRow): number => Math.max(0, ...changes(row));
  const fall = (row: FigureRow): number => -Math.min(0, ...changes(row));
  return all
    .flatMap((row) => {
      const { scope, id, field } = partsOf(row.name);
      const label = SERVICE_FIGURES.get(field);
      return label && isOneOfSeveral(scope) && rise(row) + fall(row) > 0 ? { ...row, name: `${id}: ${label}` } : [];
    })
    .sort((a, b) => rise(b) - rise(a) || fall(b) - fall(a));
}

function figuresCard(runs: Runs): Markup {
  const headings = ["figure", ...runs.map(({ label }, index) => runName(label, index))];
  const headline = runs.map(({ scenario, evaluation: { run } }): NamedFigure[] => [
    ...headlineFigures(run.summary, scenario).map((figure) => ({ ...figure, name: figure.label })),
    ...(hasUnlimitedCapacity(scenario)
      ? []
      : [{ name: "Node-hours", unit: "hours" as const, value: run.summary.nodeHours }]),
  ]);
  const verdicts = runs.map(({ evaluation }) => verdictBadge(evaluation.expectations));
  const partings = runs.map(({ partsAtMs }, index) => {
    if (index === 0) return "baseline";
    return partsAtMs === null
      ? "never"
      : showButton(`at ${formatDuration(partsAtMs)}`, { subjects: [], spans: [], atMs: partsAtMs });
  });
  const all = sideBySide(runs.map(({ evaluation }) => listFigures(evaluation.run.summary))).sort((a, b) =>
    naturalOrder(a.name, b.name),
  );
  const service = serviceRows(all, runs);
  const rows = [
    ...(verdicts.some(Boolean) ? [["Expectations", ...verdicts]] : []),
    ...sideBySide(headline).map(figureCells),
    ...service.slice(0, SERVICE_ROWS).map(figureCells),
    ["Decisions first differ", ...partings],
  ];
  const differing = all.filter(({ values }) => values.some((value) => value !== values[0]));
  const title = `${differing.length} of all ${all.length} figures differ`;
  const others = differing.length > 0 && folded(title, table(title, headings, differing.map(figureCells)));
  const unlisted = service.length - SERVICE_ROWS;
  const more = notes(
    unlisted > 0 ? [`${unlisted} more changes in waits or unmet demand are among all the figures.`] : [],
  );
  return card(
    "Side by side",
    markup`<div class="sides">${table("Headline figures", headings, rows)}${more}${others}</div>`,
  );
}

function describeSettings(settings: readonly string[]): string[] {
  const areAlike = settings.every((setting) => setting === settings[0]);
  return areAlike ? settings.slice(0, 1) : settings.map((setting, index) => `${letterOf(index)}: ${setting}`);
}

export function comparisonPage({ runs, notes: remarks }: ReportedComparison): Page {
  const overlaid = runs.map(({ scenario, evaluation: { run } }, index) => ({
    label: letterOf(index),
    durationMs: scenario.durationMs,
    sections: draftSections({ scenario, run }),
  }));
  const { data, content } = timeline(runs, overlaySections(overlaid));
  const owned = runs.map((run, index) => ({ ...run, owner: runName(letterOf(index), index) }));
  const results = owned.flatMap(({ evaluation, owner }) =>
    evaluation.expectations.map((result) => ({ result, owner })),
  );
  const scenarios = runs.map(({ scenario }) => scenario);
  return {
    title: `Comparison: ${[...new Set(scenarios.map(({ name }) => name))].join(" vs ")}`,
    badge: null,
    intro: [...describeSettings(scenarios.map(describeSetting)), ...remarks],
    body: [
      figuresCard(runs),
      abreast(
        findingsCard(owned.flatMap(({ findings, owner }) => findings.map((finding) => findingItem(finding, owner)))),
        expectationsCard(results, "failed"),
      ),
      warningsCard(runs.flatMap(({ warnings }) => warnings)),
      content,
    ],
    data,
  };
}
