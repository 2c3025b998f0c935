// Upstream: cluster-autoscaler/processors/nodegroupset/
import { labelValue } from "../../../../model/labels.js";
import { amountOf, type Resources } from "../../../../model/resources.js";
import { PER_MACHINE_LABELS, NODE_GROUP_LABELS } from "../../../../model/well-known.js";
import type { ClusterFlags } from "../../model/flags.js";
import type { NodeTemplate } from "../snapshot/node-templates.js";
import type { Group } from "../tracked.js";

/** Labels that differ between groups that are otherwise alike: the core's own, and those of the big providers. */
const IGNORED_LABELS = new Set([
  ...PER_MACHINE_LABELS,
  // Upstream's GCE provider does not ignore this one.
  ...NODE_GROUP_LABELS.filter((key) => key !== "cloud.google.com/gke-nodepool"),
  "topology.kubernetes.io/region",
  "failure-domain.beta.kubernetes.io/region",
  "beta.kubernetes.io/fluentd-ds-ready",
  "k8s.amazonaws.com/eniConfig",
  "lifecycle",
]);

function agree(a: Resources, b: Resources, ratioFor: (resource: string) => number): boolean {
  return Object.keys({ ...a, ...b }).every((name) => {
    if (!Object.hasOwn(a, name) || !Object.hasOwn(b, name)) return false;
    const amounts = [amountOf(a, name), amountOf(b, name)];
    const larger = Math.max(...amounts);
    return larger - Math.min(...amounts) <= ratioFor(name) * larger;
  });
}

function freeResources({ machine, pods }: NodeTemplate): Resources {
  const taken = (name: string): number => pods.reduce((sum, { shape }) => sum + amountOf(shape.requests, name), 0);
  return Object.fromEntries(Object.entries(machine.allocatable).map(([name, amount]) => [name, amount - taken(name)]));
}

export function areSimilar(a: NodeTemplate, b: NodeTemplate, flags: ClusterFlags): boolean {
  const sameLabel = (key: string): boolean => labelValue(a.kind.labels, key) === labelValue(b.kind.labels, key);
  const deciding = flags["balancing-label"];
  if (deciding.length > 0) return deciding.every((key) => Object.hasOwn(a.kind.labels, key) && sameLabel(key));
  const isIgnored = (key: string): boolean => IGNORED_LABELS.has(key) || flags["balancing-ignore-label"].includes(key);
  return (
    agree(a.machine.capacity, b.machine.capacity, (name) =>
      name === "memory" ? flags["memory-difference-ratio"] : 0,
    ) &&
    agree(a.machine.allocatable, b.machine.allocatable, () => flags["max-allocatable-difference-ratio"]) &&
    agree(freeResources(a), freeResources(b), () => flags["max-free-difference-ratio"]) &&
    Object.keys({ ...a.kind.labels, ...b.kind.labels }).every((key) => isIgnored(key) || sameLabel(key))
  );
}

/** Hands out nodes one at a time to the smallest group that has room. Groups that get none are left out. */
export function shareNodes(groups: readonly Group[], nodes: number): { group: Group; increase: number }[] {
  const shares = groups.map((group) => ({ group, size: group.cloud.target })).sort((a, b) => a.size - b.size);
  const open = [...shares];
  for (let left = nodes; left > 0 && open.length > 0;) {
    const smallest = open.reduce((least, share) => (share.size < least.size ? share : least));
    if (smallest.size < smallest.group.cloud.maxSize) {
      smallest.size++;
      left--;
    } else {
      // The first open group takes the full one's place in line, which decides later ties.
      const index = open.indexOf(smallest);
      open.copyWithin(index, 0, 1).shift();
    }
  }
  return shares
    .map(({ group, size }) => ({ group, increase: size - group.cloud.target }))
    .filter(({ increase }) => increase > 0);
}
