import type { Decision } from "../model/decision.js";
import { formatDuration, HOUR_MS } from "../model/duration.js";
import { counted, formatValue } from "../model/numbers.js";
import type { Run } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import { inCurrency } from "../model/signals.js";
import { subjectName } from "../model/subject.js";
import { figuresOf } from "./figures.js";
import { type Span, totalMs } from "./spans.js";

/** To the second below an hour, and to the minute above. */
export function lasting(durationMs: number): string {
  return formatValue(durationMs < HOUR_MS ? durationMs / 1000 : Math.round(durationMs / 60_000) * 60, "seconds");
}

/** `for 1h50m from 10m`. */
export function during(spans: readonly Span[]): string {
  const from = formatDuration(spans[0]?.fromMs ?? 0);
  return `for ${lasting(totalMs(spans))}${spans.length > 1 ? " in all, first" : ""} from ${from}`;
}

/** `12 pod-minutes`, `3.5 node-hours`. */
export function usedTime(durationMs: number, what: "pod" | "node"): string {
  if (durationMs >= 2 * HOUR_MS) return `${formatValue(durationMs / HOUR_MS, "hours")} ${what}-hours`;
  return counted(Math.round(durationMs / 60_000), `${what}-minute`);
}

export function inMoney(amount: number | null, { currency }: Scenario): string {
  return formatValue(amount, inCurrency("money", currency));
}

export function nodeWaste({ nodeMs, money }: NodeWaste, scenario: Scenario): string {
  const price = money === null ? "" : `, or ${inMoney(money, scenario)} at the nodes' price`;
  return `Up to ${usedTime(nodeMs, "node")}${price}.`;
}

/** Empty if all of the workload's demand was served, as far as the scenario can tell. */
export function unmetDemand(run: Run, subject: string): string {
  const { secondsUnmet, unmetFraction } = figuresOf(run, "workloads", subject);
  if (!secondsUnmet || !unmetFraction) return "";
  const share = formatValue(unmetFraction, "fraction");
  return `Over the run, ${subjectName(subject)} was short of capacity for ${lasting(secondsUnmet * 1000)}, and ${share} of its demand went unmet.`;
}

export function jobWaits(run: Run, subject: string): string {
  const { waitMax, waitP50, jobs } = figuresOf(run, "runners", subject);
  if (!waitMax) return "";
  const median = waitP50 === waitMax ? "" : ` (median ${lasting((waitP50 ?? 0) * 1000)})`;
  return `The pool's ${counted(jobs ?? 0, "job")} waited up to ${lasting(waitMax * 1000)}${median}.`;
}

/** Returns a function that gives a decision as a sentence of evidence. */
export function quoting<Own extends Decision>(describe: (decision: Own) => string): (decision: Own) => string {
  return (decision) => `At ${formatDuration(decision.atMs)}, ${describe(decision)}.`;
}

/** Joins the sentences that have something to say. */
export function sentences(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join(" ");
}

/** Node time that could have been saved. */
export interface NodeWaste {
  nodeMs: number;
  /** Null without a price. */
  money: number | null;
}
