import type { Place } from "../../input/place.js";
import { POD_OWNER_LISTS } from "../../input/tree/layout.js";
import { labelValue } from "../../model/labels.js";
import { amountOf } from "../../model/resources.js";
import type { Scenario } from "../../model/scenario.js";

const PLATFORM_LABELS = ["kubernetes.io/os", "kubernetes.io/arch", "beta.kubernetes.io/os", "beta.kubernetes.io/arch"];
const STORAGE = "ephemeral-storage";

/** A kubelet reports these by itself, so manifests count on them and scenarios forget them. */
export function warnOfBareMachines(
  { nodeGroups, nodes, machinePools, workloads, runners }: Scenario,
  root: Place,
): void {
  const machines = [...nodeGroups, ...nodes].map(({ machine }) => machine);
  // The machines of other pools are not known before the run.
  if (machines.length === 0 || machinePools.length > nodeGroups.length) return;
  for (const key of PLATFORM_LABELS) {
    if (machines.some(({ labels }) => labelValue(labels, key) !== undefined)) continue;
    const [selector] = POD_OWNER_LISTS.flatMap((list) => root.along([list, "*", "nodeSelector", key]));
    selector?.warn(`no node has this label, so pods that select on it stay pending. Add ${key} to the groups' labels.`);
  }
  if (machines.some(({ allocatable }) => amountOf(allocatable, STORAGE) > 0)) return;
  const needy = [...workloads, ...runners].find(({ template }) =>
    [...template.containers, ...template.initContainers].some(({ requests }) => amountOf(requests, STORAGE) > 0),
  );
  const message = `no node has ${STORAGE}, so the pods of ${needy?.id}, which request it, stay pending. Add it to allocatable.`;
  if (needy) root.at(nodeGroups.length > 0 ? "nodeGroups" : "nodes").warn(message);
}
