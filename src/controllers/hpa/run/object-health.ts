// Upstream: gitops-engine/pkg/health/health_hpa.go
import { valueIn } from "../../../engine/collections.js";
import type { RuleSet } from "../../../model/scenario.js";
import type { Health } from "../model/spec.js";
import { HEALTH_RULES, type Condition } from "./health.js";

const CONDITIONS_ANNOTATION = "autoscaling.alpha.kubernetes.io/conditions";

class Unreadable extends Error {}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}

/** Like Go's decoders, it takes null for an empty value and refuses any other wrong type. */
function conditionsIn(list: unknown, spell: (key: string) => string, failure: string): Condition[] {
  if (list === undefined || list === null) return [];
  if (!Array.isArray(list)) throw new Unreadable(`${failure}: the conditions are not a list`);
  return list.map((item: unknown) => {
    if (typeof item !== "object" || Array.isArray(item))
      throw new Unreadable(`${failure}: a condition is not an object`);
    const text = (key: string): string => {
      const value = entriesOf(item).findLast(([name]) => spell(name) === key)?.[1] ?? "";
      if (typeof value !== "string") throw new Unreadable(`${failure}: a condition's ${key} is not a string`);
      return value;
    };
    return { type: text("type"), status: text("status"), reason: text("reason"), message: text("message") };
  });
}

/** `autoscaling/v1` has no field for them. */
function annotatedConditions(object: unknown): Condition[] {
  const failure = "failed to convert conditions annotation to typed";
  const json = valueIn(object, "metadata", "annotations", CONDITIONS_ANNOTATION);
  if (json === undefined) return [];
  if (typeof json !== "string") throw new Unreadable(`${failure}: the annotation is not a string`);
  try {
    return conditionsIn(JSON.parse(json), (key) => key.toLowerCase(), failure);
  } catch (error) {
    // The parser's own words differ between versions of Node.
    throw error instanceof SyntaxError ? new Unreadable(`${failure}: the annotation is not valid JSON`) : error;
  }
}

function conditionsOf(object: unknown, versions: readonly string[]): Condition[] {
  const apiVersion = String(valueIn(object, "apiVersion") ?? "");
  const kind = String(valueIn(object, "kind") ?? "");
  if (kind !== "HorizontalPodAutoscaler" || !versions.some((version) => apiVersion === `autoscaling/${version}`)) {
    throw new Unreadable(`unsupported HPA GVK: ${apiVersion}, Kind=${kind}`);
  }
  if (apiVersion === "autoscaling/v1") return annotatedConditions(object);
  const failure = "failed to convert unstructured HPA to typed";
  return conditionsIn(valueIn(object, "status", "conditions"), (key) => key, failure);
}

/** Argo CD's verdict on a HorizontalPodAutoscaler as `kubectl get -o json` prints it. What it cannot read is Unknown. */
export function healthOfObject(object: unknown, ruleSet: RuleSet): Health {
  if (valueIn(object, "metadata", "deletionTimestamp")) return { status: "Progressing", message: "Pending deletion" };
  const rules = HEALTH_RULES[ruleSet];
  try {
    return rules.judge(conditionsOf(object, rules.versions));
  } catch (error) {
    if (error instanceof Unreadable) return { status: "Unknown", message: error.message };
    throw error;
  }
}
