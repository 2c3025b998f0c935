import type { RunnerDecision } from "../../model/runners/decisions.js";

export function describeRunnerDecision(decision: RunnerDecision): string {
  return decision.reason;
}
