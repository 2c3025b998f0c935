import type { HpaDecision } from "../../model/hpa/decisions.js";

export function describeHpaDecision(decision: HpaDecision): string {
  return decision.reason;
}
