import { listFigures } from "../../../analysis/summary-figures.js";
import type { Finding } from "../../../model/finding.js";
import { naturalOrder } from "../../../model/names.js";
import { formatValue } from "../../../model/numbers.js";
import { figuresIn, type Summary } from "../../../model/run.js";
import { hasUnlimitedCapacity, type Scenario } from "../../../model/scenario.js";
import { FIGURE_SCOPES, SCOPES, signalFinder } from "../../../scenario/scopes.js";
import { setFlags } from "../../experiments/phrases.js";
import { draftSections } from "../charts/sections.js";
import type { ReportedRun } from "../inputs.js";
import { abreast, badge, card, table, tiles } from "./blocks.js";
import type { Page } from "./frame.js";
import { headlineFigures } from "./headline.js";
import { type Content, markup } from "./markup.js";
import { describeSetting, timeline } from "./timeline.js";
import { expectationsCard, findingItem, findingsCard, verdictBadge, warningsCard } from "./verdicts.js";

function summaryTables(summary: Summary, scenario: Scenario, findings: readonly Finding[]): Content {
  const flagged = new Set(findings.flatMap(({ affected }) => affected));
  const values = new Map(listFigures(summary).map(({ name, value }) => [name, value]));
  const findSignal = signalFinder(scenario);
  const tableOf = (scope: string, ids: readonly string[]): Content => {
    const fields = Object.entries(SCOPES.get(scope)?.figures ?? {});
    const headings = fields.map(([field, { meaning }]) => markup`<abbr title="${meaning}">${field}</abbr>`);
    const rows = ids.toSorted(naturalOrder).map((id) => {
      const prefix = scope === "cluster" ? "summary" : `summary.${scope}.${id}`;
      // An error is in the unit of the signal that was observed.
      const observedUnit = scope === "observed" ? findSignal(id)?.unit : undefined;
      return [
        flagged.has(`${scope}.${id}`) ? [id, " ", badge("fault", "finding")] : id,
        ...fields.map(([field, { unit }]) =>
          formatValue(values.get(`${prefix}.${field}`) ?? null, observedUnit ?? unit),
        ),
      ];
    });
    return rows.length > 0 && table(`Figures: ${scope}`, [scope, ...headings], rows);
  };

  return [
    tableOf("cluster", hasUnlimitedCapacity(scenario) ? [] : ["all"]),
    FIGURE_SCOPES.map(({ scope }) => tableOf(scope, Object.keys(figuresIn(summary, scope)))),
  ];
}

export function runPage(reported: ReportedRun): Page {
  const { scenario, evaluation, findings, warnings, set = [] } = reported;
  const { run, expectations } = evaluation;
  const { data, content } = timeline([reported], draftSections({ scenario, run }));
  const headline = headlineFigures(run.summary, scenario);
  const results = expectations.map((result) => ({ result }));
  return {
    title: scenario.name,
    badge: verdictBadge(expectations),
    intro: [
      scenario.description.replace(/\s+/g, " ").trim(),
      describeSetting(scenario),
      set.length > 0 ? `With ${setFlags(set)}` : "",
    ],
    body: [
      tiles(headline.map((figure) => ({ ...figure, value: formatValue(figure.value, figure.unit) }))),
      abreast(findingsCard(findings.map((finding) => findingItem(finding))), expectationsCard(results, "failed")),
      warningsCard(warnings),
      content,
      card("All figures", summaryTables(run.summary, scenario, findings)),
      expectationsCard(results, "met"),
    ],
    data,
  };
}
