import { MINUTE_MS } from "../../model/duration.js";
import type { Scenario } from "../../model/scenario.js";
import { lengthMs, measuredSpan } from "../../wording/spans.js";

/** How long waste must go on to be a state and not a phase: an hour, or half of a shorter run, but 15 minutes at least. */
export function lastingMs(scenario: Scenario): number {
  return Math.min(60 * MINUTE_MS, Math.max(15 * MINUTE_MS, lengthMs(measuredSpan(scenario)) / 2));
}
