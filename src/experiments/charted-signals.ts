import type { Evaluation } from "../analysis/evaluate.js";
import { ALL_EXPLAINERS } from "../controllers/explainers.js";
import { MINUTE_MS } from "../model/duration.js";
import type { RecordingPlan } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import { Sketch } from "./sketch.js";

/** Above this many workloads, their cpu utilization is not charted: it would take the room of their demand. */
export const UTILIZATION_CHARTS_UP_TO = 50;

const CHARTED = [
  // All signals of the other scopes, which have few subjects or few signals.
  /^(?!nodeGroups\.|nodes\.|workloads\.)/,
  /^nodeGroups\..*\.(target|nodes)$/s,
  /^nodes\..*\.(status|unneeded|unremovable|blockingReason|blockingPod)$/s,
  /^workloads\..*\.(replicas|ready|pending)$/s,
  ...ALL_EXPLAINERS.flatMap(({ chartedSignals }) => chartedSignals ?? []),
];
const UTILIZATION = /^workloads\..*\.cpuUtilization$/s;

/** These change with every sample. A run of more than so many stretches of ten minutes keeps only their extremes. */
const RESTLESS = /^metrics\.|\.cpuUtilization$/;
const MOST_STRETCHES = 1000;

/** Add `plan` to a run, then hand its evaluation to `finish`, which adds the signals that were thinned. */
export function recordChartedSignals(scenario: Scenario): {
  plan: RecordingPlan;
  finish(evaluation: Evaluation): Evaluation;
} {
  const patterns = scenario.workloads.length > UTILIZATION_CHARTS_UP_TO ? CHARTED : [...CHARTED, UTILIZATION];
  const observed = new Set(scenario.observed.map(({ signal }) => signal));
  const stretchMs = Math.ceil(scenario.durationMs / MOST_STRETCHES / (10 * MINUTE_MS)) * 10 * MINUTE_MS;
  const isCharted = (signal: string): boolean => patterns.some((pattern) => pattern.test(signal));
  const isSketched = (signal: string): boolean =>
    stretchMs > 10 * MINUTE_MS && RESTLESS.test(signal) && !observed.has(signal);
  const sketches = new Map<string, Sketch>();
  const plan: RecordingPlan = {
    records: (signal) => observed.has(signal) || (isCharted(signal) && !isSketched(signal)),
    follows: (signal) =>
      isCharted(signal) && isSketched(signal)
        ? sketches.set(signal, new Sketch(stretchMs)).get(signal)?.add
        : undefined,
  };
  const finish = ({ run, ...verdict }: Evaluation): Evaluation => {
    const thinned = Array.from(sketches, ([signal, sketch]) => [signal, sketch.finish()] as const);
    return { ...verdict, run: { ...run, signals: new Map([...run.signals, ...thinned]) } };
  };
  return { plan, finish };
}
