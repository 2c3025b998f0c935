import { groupedBy } from "../../engine/collections.js";
import type { Place } from "../../input/place.js";
import { POD_OWNER_LISTS } from "../../input/tree/layout.js";
import { ARCH_LABEL, labelValue, OS_LABEL } from "../../model/labels.js";
import { bytes, rounded } from "../../model/numbers.js";
import { amountOf } from "../../model/resources.js";
import type { Scenario } from "../../model/scenario.js";

const PLATFORM_LABELS = [OS_LABEL, ARCH_LABEL, "beta.kubernetes.io/os", "beta.kubernetes.io/arch"];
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

/** Nodes of one type differ by a little, with their image and their kernel. */
const ALIKE = 1.1;

export function warnOfUnequalNodes({ nodeGroups, nodes, clusterAutoscaler }: Scenario, root: Place): void {
  const listed = groupedBy(nodes, ({ group }) => group);
  for (const { name, machine, size, maxSize } of clusterAutoscaler ? nodeGroups : []) {
    const own = listed.get(name) ?? [];
    const machines = [...own.map((node) => node.machine), ...(own.length < Math.max(size, maxSize) ? [machine] : [])];
    const rangeOf = (resource: string): [number, number] =>
      machines.reduce<[number, number]>(
        ([least, most], { allocatable }) => [
          Math.min(least, amountOf(allocatable, resource)),
          Math.max(most, amountOf(allocatable, resource)),
        ],
        [Infinity, 0],
      );
    const ranges = ["cpu", "memory"].flatMap((resource) => {
      const [least, most] = rangeOf(resource);
      return most > least * ALIKE
        ? [least, most].map((amount) => (resource === "cpu" ? rounded(amount / 1000) : bytes(amount))).join(" to ") +
            ` ${resource}`
        : [];
    });
    if (ranges.length === 0) continue;
    root
      .at("nodeGroups")
      .warn(
        `the nodes of ${name} differ in size (${ranges.join(", ")}). Cluster Autoscaler takes any one of them for all, so it may add too many or too few. Give each size a group of its own.`,
      );
  }
}
