import type { Decision } from "../model/decision.js";
import type { RecordingPlan } from "../model/run.js";

/** Add `plan` to a run, and `decisions` fills with all that are not routine. */
export function keepDecisions(): { plan: RecordingPlan; decisions: readonly Decision[] } {
  const decisions: Decision[] = [];
  return { plan: { onDecision: (decision) => void decisions.push(decision) }, decisions };
}
