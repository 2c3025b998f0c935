import { ALL_EXPLAINERS } from "../../controllers/explainers.js";
import type { RecordingPlan } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { DecisionSample } from "./decision-sample.js";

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

export interface ReportRecording {
  scenario: Scenario;
  plan: RecordingPlan;
  decisions: DecisionSample;
}

/** What a report needs kept. Each run takes a recording of its own. */
export function recordForReport(scenario: Scenario): ReportRecording {
  const patterns = scenario.workloads.length > UTILIZATION_CHARTS_UP_TO ? CHARTED : [...CHARTED, UTILIZATION];
  const observed = new Set(scenario.observed.map(({ signal }) => signal));
  const decisions = new DecisionSample();
  const plan: RecordingPlan = {
    records: (signal) => observed.has(signal) || patterns.some((pattern) => pattern.test(signal)),
    onDecision(decision) {
      // Another plan may trace routine decisions, which must not change the report.
      if (!decision.routine) decisions.add(decision);
    },
  };
  return { scenario, plan, decisions };
}
