import type { Health } from "../controllers/hpa/model/spec.js";
import { HEALTH_RULES } from "../controllers/hpa/run/health.js";
import { healthOfObject } from "../controllers/hpa/run/object-health.js";
import type { RuleSet } from "../model/scenario.js";

export interface HealthOptions {
  /** `v1.34` by default. */
  rules?: RuleSet;
}

/** Argo CD's verdict on a HorizontalPodAutoscaler object, as the API server returns it. */
export function hpaHealth(hpa: unknown, { rules = "v1.34" }: HealthOptions = {}): Health {
  if (!Object.hasOwn(HEALTH_RULES, rules))
    throw new RangeError(`rules must be ${Object.keys(HEALTH_RULES).join(" or ")}`);
  return healthOfObject(hpa, rules);
}
