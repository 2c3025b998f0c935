import type { WorldDecision } from "../../model/world-decisions.js";

export function describeWorldDecision(decision: WorldDecision): string {
  return decision.reason;
}
