import type { Scenario } from "../../model/scenario.js";
import { lengthMs, measuredSpan } from "../spans.js";

export const MINUTE_MS = 60_000;

/** How long waste must go on to be a state and not a phase: an hour, or half of a shorter run, but 15 minutes at least. */
export function lastingMs(scenario: Scenario): number {
  return Math.min(60 * MINUTE_MS, Math.max(15 * MINUTE_MS, lengthMs(measuredSpan(scenario)) / 2));
}
