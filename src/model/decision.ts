import type { ClusterDecision } from "./cluster/decisions.js";
import type { HpaDecision } from "./hpa/decisions.js";
import type { RunnerDecision } from "./runners/decisions.js";
import type { WorldDecision } from "./world-decisions.js";

export type Decision = HpaDecision | ClusterDecision | RunnerDecision | WorldDecision;

/** Where controllers send what they decide. */
export interface DecisionLog {
  record(decision: Decision): void;
  /** Whether routine decisions about this subject are wanted. The answer holds for the whole run. */
  traces(subject: string): boolean;
}
