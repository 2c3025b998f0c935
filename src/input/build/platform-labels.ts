import { labelValue } from "../../model/labels.js";
import type { Scenario } from "../../model/scenario.js";
import type { Place } from "../place.js";

const PLATFORM_LABELS = ["kubernetes.io/os", "kubernetes.io/arch", "beta.kubernetes.io/os", "beta.kubernetes.io/arch"];

/** A kubelet sets these by itself, so manifests select on them and scenarios forget them. */
export function warnOfMissingPlatformLabels({ nodeGroups, nodes }: Scenario, root: Place): void {
  const machines = [...nodeGroups, ...nodes].map(({ machine }) => machine);
  if (machines.length === 0) return;
  for (const key of PLATFORM_LABELS.filter((each) =>
    machines.every(({ labels }) => labelValue(labels, each) === undefined),
  )) {
    const [selector] = ["workloads", "runners"].flatMap((list) => root.along([list, "*", "nodeSelector", key]));
    selector?.warn(
      `no node has this label, so pods that select on it stay pending. Add ${key} to the node groups' labels.`,
    );
  }
}
