import { listFigures, summaryFigure } from "../../analysis/summary-figures.js";
import { type Advice, type AdvicePlan, type Advised, overridesFor } from "../../experiments/advice/advise.js";
import { billOf, perMonth } from "../../experiments/advice/verdict.js";
import { hasExpectations } from "../../experiments/study.js";
import { listed } from "../../model/names.js";
import { counted, formatValue, percent } from "../../model/numbers.js";
import type { Summary } from "../../model/run.js";
import { partsOf } from "../../model/subject.js";
import type { Change } from "../../wording/changes.js";
import { inMoney } from "../../wording/phrases.js";
import { type Block, type Cell, paragraph } from "../document.js";
import { describeSubject } from "../expectation-wording.js";
import { describeMachineMove, figureName, setFlags } from "./phrases.js";

const MOST_EDITS_SHOWN = 12;
const MOST_EFFECTS_SHOWN = 6;
const EFFECT_FIELDS =
  /^(wait(Mean|P95|Max)|secondsUnmet|unmetFraction|pendingPodMinutes|jobs(Lost|TimedOut|Failed|Unfinished)|messagesLeft)$/;

type Detail = readonly [label: string, text: Cell];

function describeSaving({ plan: { scenario }, baseline }: Advised, { saving }: Advice): string {
  const { amount, unit } = billOf(baseline.summary);
  const size =
    unit === "money" ? inMoney(Math.abs(saving), scenario) : `${formatValue(Math.abs(saving), "hours")} ${unit}`;
  const share = amount > 0 ? ` (${percent(Math.abs(saving) / perMonth(scenario, amount), 1)})` : "";
  return saving === 0 ? "nothing" : `${size} a month${share}`;
}

/** Waits, unmet demand and evictions, the worsened first. */
function describeEffects(before: Summary, after: Summary): string {
  const moves = listFigures(after)
    .filter(({ name }) => name === "summary.evictions" || EFFECT_FIELDS.test(partsOf(name).field))
    .flatMap(({ name, unit, value }) => {
      const [from, to] = [summaryFigure(before, name) ?? 0, value ?? 0];
      const texts = [formatValue(from, unit), formatValue(to, unit)];
      return texts[0] === texts[1]
        ? []
        : {
            isWorse: to > from,
            text: `${figureName(name).replace(/^(workloads|runners|metrics)\./, "")} ${texts.join(" → ")}`,
          };
    });
  const texts = moves.sort((a, b) => Number(b.isWorse) - Number(a.isWorse)).map(({ text }) => text);
  return texts.length > 0 ? listed(texts, MOST_EFFECTS_SHOWN) : "no change in waits, unmet demand or evictions";
}

function editDetails({ locate }: AdvicePlan, { edits }: Change): Detail[] {
  const shown = edits.filter(({ what }) => what !== "");
  const details = shown.slice(0, MOST_EDITS_SHOWN).map(({ path, what }): Detail => {
    const position = locate(path);
    // A setting that is written nowhere is located at the top of the scenario.
    const isWritten = position?.line !== undefined && JSON.stringify(position) !== JSON.stringify(locate(""));
    return ["change", isWritten ? `${what} (${position.file}:${position.line})` : what];
  });
  return shown.length > MOST_EDITS_SHOWN
    ? [...details, ["change", `and ${shown.length - MOST_EDITS_SHOWN} more, as in the flags`]]
    : details;
}

function outcomeDetails(advised: Advised, advice: Advice): Detail[] {
  const { fixes, saving, run, newFindings, marks, change } = advice;
  const cautions = [...marks.map(describeMachineMove), ...(change.caution ? [change.caution] : [])];
  return [
    ...(fixes.length > 0 ? [["fixes ", { text: listed(fixes.map(describeSubject), 4), tone: "green" }] as const] : []),
    [saving < 0 ? "costs " : "saves ", describeSaving(advised, advice)],
    ["effect", describeEffects(advised.baseline.summary, run.summary)],
    ...newFindings.map(({ title }): Detail => ["new   ", title]),
    ...cautions.map((text): Detail => ["mind  ", text]),
  ];
}

function adviceBlocks({ set }: AdvicePlan, text: string, details: Detail[], change: Change): Block[] {
  return [
    { kind: "list", items: [{ text, details }] },
    { kind: "code", lines: [setFlags([...set, ...overridesFor(change)])] },
  ];
}

function describeEffort({ plan, baseline, tried, breaking, advice }: Advised): Block[] {
  const { scenario, seeds, candidates } = plan;
  const { amount, unit } = billOf(baseline.summary);
  const failures = baseline.failures.length;
  const of = tried < candidates.length ? ` of ${candidates.length}` : "";
  return paragraph(
    unit === "money"
      ? `As written it costs ${inMoney(perMonth(scenario, amount), scenario)} a month: this run, repeated for 730 hours.`
      : `It has no prices, so savings are in ${unit}.`,
    failures > 0 &&
      `It misses ${counted(failures, "expectation")}${advice.some(({ fixes }) => fixes.length > 0) ? "" : ", and no change that was tried fixes that"}.`,
    `Tried ${tried}${of} ${tried === 1 ? "change" : "changes"}${seeds > 1 && advice.length > 0 ? `, and confirmed each gain on ${seeds} seeds` : ""}: ${advice.length === 0 ? "none helps" : `here ${advice.length === 1 ? "is the one" : `are the ${advice.length}`} worth making`}.`,
    breaking > 0 &&
      `${counted(breaking, "other costs less, but breaks", "others cost less, but break")} an expectation.`,
    advice.length > 0 &&
      !hasExpectations(scenario) &&
      "The scenario has no expectations, so read what each does to waits.",
  );
}

export function adviceDocument(advised: Advised): Block[] {
  const { plan, advice, combined } = advised;
  const numbers = combined?.parts.map((part) => String(advice.indexOf(part) + 1)) ?? [];
  return [
    { kind: "title", text: `${plan.scenario.name}: advice` },
    ...describeEffort(advised),
    ...advice.flatMap((each, index) =>
      adviceBlocks(
        plan,
        `${index + 1}. ${each.change.title}`,
        [...editDetails(plan, each.change), ...outcomeDetails(advised, each)],
        each.change,
      ),
    ),
    ...(combined
      ? adviceBlocks(
          plan,
          `Together: ${listed(numbers, Infinity)}`,
          outcomeDetails(advised, { ...combined, change: { ...combined.change, caution: "" } }),
          combined.change,
        )
      : paragraph(advice.length > 1 && "Together they do no better than the first alone.")),
  ];
}
