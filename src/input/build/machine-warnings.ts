import { labelValue } from "../../model/labels.js";
import { amountOf } from "../../model/resources.js";
import type { Scenario } from "../../model/scenario.js";
import type { Place } from "../place.js";

const PLATFORM_LABELS = ["kubernetes.io/os", "kubernetes.io/arch", "beta.kubernetes.io/os", "beta.kubernetes.io/arch"];
const STORAGE = "ephemeral-storage";

/** A kubelet reports these by itself, so manifests count on them and scenarios forget them. */
export function warnOfBareMachines({ nodeGroups, nodes, workloads, runners }: Scenario, root: Place): void {
  const machines = [...nodeGroups, ...nodes].map(({ machine }) => machine);
  if (machines.length === 0) return;
  for (const key of PLATFORM_LABELS) {
    if (machines.some(({ labels }) => labelValue(labels, key) !== undefined)) continue;
    const [selector] = ["workloads", "runners"].flatMap((list) => root.along([list, "*", "nodeSelector", key]));
    selector?.warn(`no node has this label, so pods that select on it stay pending. Add ${key} to the groups' labels.`);
  }
  if (machines.some(({ allocatable }) => amountOf(allocatable, STORAGE) > 0)) return;
  const needy = [...workloads, ...runners].find(({ template }) =>
    [...template.containers, ...template.initContainers].some(({ requests }) => amountOf(requests, STORAGE) > 0),
  );
  const message = `no node has ${STORAGE}, so the pods of ${needy?.id}, which request it, stay pending. Add it to allocatable.`;
  if (needy) root.at(nodeGroups.length > 0 ? "nodeGroups" : "nodes").warn(message);
}
