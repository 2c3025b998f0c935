import type { ExpectationResult } from "../../analysis/expectations/result.js";
import { FINDING_KINDS } from "../../analysis/findings/diagnosis.js";
import { HOUR_MS } from "../../model/duration.js";
import type { Summary } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { sumOf } from "../../wording/figures.js";
import { figuresById, measureOf } from "../measure.js";
import { difference, type Estimate, estimate } from "../spread.js";
import type { FindingBrief, TrialResult } from "../trial.js";

const HOURS_A_MONTH = 730;
/** A smaller share of the bill is not worth a pull request. */
const LEAST_SAVING = 0.005;
/** A saving may leave this much more of a workload's demand unmet, and of a queue's messages untaken. */
const MOST_SHED = 0.01;
/** Findings up to this rank mean that work is lost or never done. */
const LAST_GRAVE_RANK = FINDING_KINDS.JobsKilledByDisruption.rank;

/** What a run costs: money, or where there are no prices, the time of machines, or else of pods and runners. */
export function billOf(summary: Summary): { amount: number; unit: "money" | "node-hours" | "pod-hours" } {
  if (summary.cost !== null) return { amount: summary.cost, unit: "money" };
  if (summary.nodeHours) return { amount: summary.nodeHours, unit: "node-hours" };
  return { amount: sumOf(summary.workloads, "podHours") + sumOf(summary.runners, "runnerHours"), unit: "pod-hours" };
}

/** A valid run, made with its findings. */
export type Tried = TrialResult & { summary: Summary };

export interface Verdict {
  /** The expectations that fail as written, and now hold on every seed. */
  fixes: ExpectationResult[];
  /** A month's worth in the bill's unit, on the scenario's own seed; negative if it costs more. */
  saving: number;
  newFindings: FindingBrief[];
}

export function perMonth({ durationMs, measureFromMs }: Scenario, amount: number): number {
  return (amount * HOURS_A_MONTH * HOUR_MS) / (durationMs - measureFromMs);
}

function keyOf({ path, signal }: ExpectationResult): string {
  return `${path} ${signal}`;
}

export function breaksAny(before: Tried, after: Tried): boolean {
  const failed = new Set(before.failures.map(keyOf));
  return after.failures.some((failure) => !failed.has(keyOf(failure)));
}

/** Doing less of the work is no saving. */
function shedsWork(before: Tried, after: Tried, newFindings: readonly FindingBrief[]): boolean {
  const rise = (measure: string): number =>
    (measureOf(after.summary, measure) ?? 0) - (measureOf(before.summary, measure) ?? 0);
  const shortfalls = figuresById(after.summary, "summary.workloads.*.unmetFraction").map(([id]) =>
    rise(`summary.workloads.${id}.unmetFraction`),
  );
  return (
    newFindings.some(({ kind, rank }) => rank <= LAST_GRAVE_RANK || kind === "AboveCpuBaseline") ||
    shortfalls.some((more) => more > MOST_SHED) ||
    rise("summary.metrics.*.messagesLeft") > MOST_SHED * sumOf(before.summary.metrics, "messages") ||
    ["jobsLost", "jobsTimedOut"].some((field) => rise(`summary.runners.*.${field}`) > 0)
  );
}

function newFindingsOf(before: Tried, after: Tried): FindingBrief[] {
  const known = new Set(
    before.findings.flatMap(({ kind, affected }) => affected.map((subject) => `${kind} ${subject}`)),
  );
  return after.findings.filter(({ kind, affected }) =>
    affected.some((subject) => !subject.startsWith("nodes.") && !known.has(`${kind} ${subject}`)),
  );
}

/** Null unless the change helps and breaks nothing. Both lists go seed by seed; `after` may stop short. */
export function judge(scenario: Scenario, baseline: readonly Tried[], after: readonly Tried[]): Verdict | null {
  const pairs = after.flatMap((run, seed) => (baseline[seed] ? [[baseline[seed], run] as const] : []));
  const [first] = pairs;
  if (
    !first ||
    pairs.some(([was, is]) => breaksAny(was, is)) ||
    billOf(first[0].summary).unit !== billOf(first[1].summary).unit
  )
    return null;

  const failing = new Set(after.flatMap(({ failures }) => failures.map(keyOf)));
  const failed = new Map(
    baseline.flatMap(({ failures }) => failures.map((failure) => [keyOf(failure), failure] as const)),
  );
  const fixes = [...failed].flatMap(([key, failure]) => (failing.has(key) ? [] : failure));
  const bills = (runs: readonly Tried[]): Estimate =>
    estimate(runs.slice(0, pairs.length).map(({ summary }) => billOf(summary).amount)) ?? { mean: 0, spread: null };
  const { amount, insideSpread } = difference(bills(baseline), bills(after));
  const saved = billOf(first[0].summary).amount - billOf(first[1].summary).amount;
  const saves = saved > 0 && -amount > LEAST_SAVING * bills(baseline).mean && !insideSpread;
  if (fixes.length === 0 && !saves) return null;
  if (amount < 0 && pairs.some(([was, is]) => shedsWork(was, is, newFindingsOf(was, is)))) return null;
  return { fixes, saving: perMonth(scenario, saved), newFindings: newFindingsOf(...first) };
}

export function bestFirst(a: Verdict, b: Verdict): number {
  return b.fixes.length - a.fixes.length || b.saving - a.saving;
}
