// Upstream: cluster-autoscaler/processors/nodegroupset/
import { HOSTNAME_LABEL, labelValue, ZONE_LABEL } from "../../../../model/labels.js";
import { amountOf, type Resources } from "../../../../model/resources.js";
import type { ClusterFlags } from "../../model/flags.js";
import { providerOf } from "../providers.js";
import type { NodeTemplate } from "../snapshot/node-templates.js";
import type { Group } from "../tracked.js";

/** Labels in which similar groups may differ under any provider. */
const IGNORED_LABELS = [
  HOSTNAME_LABEL,
  ZONE_LABEL,
  "topology.kubernetes.io/region",
  "failure-domain.beta.kubernetes.io/zone",
  "failure-domain.beta.kubernetes.io/region",
  "beta.kubernetes.io/fluentd-ds-ready",
  "kops.k8s.io/instancegroup",
];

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
  const { ignoredLabels, poolLabels } = providerOf(flags);
  if (poolLabels.some((key) => labelValue(a.kind.labels, key) && sameLabel(key))) return true;
  const ignored = new Set([...IGNORED_LABELS, ...ignoredLabels, ...flags["balancing-ignore-label"]]);
  return (
    agree(a.machine.capacity, b.machine.capacity, (name) =>
      name === "memory" ? flags["memory-difference-ratio"] : 0,
    ) &&
    agree(a.machine.allocatable, b.machine.allocatable, () => flags["max-allocatable-difference-ratio"]) &&
    agree(freeResources(a), freeResources(b), () => flags["max-free-difference-ratio"]) &&
    Object.keys({ ...a.kind.labels, ...b.kind.labels }).every((key) => ignored.has(key) || sameLabel(key))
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
