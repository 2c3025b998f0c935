import { describeDecision } from "../../controllers/explainers.js";
import type { Decision } from "../../model/decision.js";

export interface DecisionJson {
  at: number;
  controller: string;
  subject: string;
  action: string;
  from: number | null;
  to: number | null;
  reason: string;
  message: string;
  details: Record<string, unknown>;
}

const MILLISECONDS_KEY = /[a-z\d]Ms$/;

function valueJson(value: unknown, divisor: number): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value / divisor : null;
  if (Array.isArray(value)) return value.map((item) => valueJson(item, divisor));
  return typeof value === "object" && value ? detailsJson(value) : (value ?? null);
}

/** A field named `…Ms` loses the suffix and becomes seconds; a number that JSON cannot hold becomes null. */
export function detailsJson(details: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(details).map(([key, value]) =>
      MILLISECONDS_KEY.test(key) ? [key.slice(0, -2), valueJson(value, 1000)] : [key, valueJson(value, 1)],
    ),
  );
}

export function decisionJson(decision: Decision): DecisionJson {
  const { atMs, controller, subject, action, from, to, reason, details } = decision;
  const message = describeDecision(decision);
  return { at: atMs / 1000, controller, subject, action, from, to, reason, message, details: detailsJson(details) };
}
