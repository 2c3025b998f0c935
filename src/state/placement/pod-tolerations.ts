import type { PodTemplate } from "../../model/pod-template.js";
import { tolerates, type TaintEffect, type Toleration } from "../../model/taints.js";
import { NOT_READY, PRESSURES, taintOf, UNREACHABLE, UNSCHEDULABLE } from "../../model/well-known.js";

const DEFAULT_TOLERATION_MS = 300_000;
const FAILURES = [NOT_READY, UNREACHABLE];

function toleration(key: string, effect: TaintEffect, forMs: number | null): Toleration {
  return { key, operator: "Exists", value: "", effect, forMs };
}

const DAEMON_TOLERATIONS = [
  ...FAILURES.map((key) => toleration(key, "NoExecute", null)),
  ...[...PRESSURES, UNSCHEDULABLE].map((key) => toleration(key, "NoSchedule", null)),
];

/** The template's own, and those that the DaemonSet controller and the API server add to a pod. */
export function podTolerations(template: PodTemplate, ofDaemonSet: boolean): Toleration[] {
  const own = template.tolerations;
  if (ofDaemonSet) {
    const replaced = ({ key, effect }: Toleration): boolean => effect === "NoExecute" && FAILURES.includes(key);
    return [...own.filter((each) => !replaced(each)), ...DAEMON_TOLERATIONS];
  }
  const unstated = FAILURES.filter((key) => !tolerates(own, taintOf(key, "NoExecute")));
  return [...own, ...unstated.map((key) => toleration(key, "NoExecute", DEFAULT_TOLERATION_MS))];
}
