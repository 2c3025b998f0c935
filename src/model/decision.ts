import type { ControllerDecision } from "./controllers.js";
import type { WorldDecision } from "./world-decisions.js";

export type Decision = ControllerDecision | WorldDecision;

/** Where controllers send what they decide. */
export interface DecisionLog {
  record(decision: Decision): void;
  /** Whether routine decisions about this subject are wanted. The answer holds for the whole run. */
  traces(subject: string): boolean;
}

/** The decisions that may give one of these reasons. */
export type DecisionFor<Reason extends Decision["reason"], Each = Decision> = Each extends { reason: infer Own }
  ? [Own & Reason] extends [never]
    ? never
    : Each
  : never;
