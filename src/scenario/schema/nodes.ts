import { machineTimeFields } from "../../input/schema/machine-times.js";
import { startupTaint, taint } from "../../input/schema/pod.js";
import { anySelector } from "../../input/schema/selectors.js";
import { series } from "../../input/schema/series.js";
import { labels, list, object, optional, required, resources } from "../../input/schema/structures.js";
import { boolean, count, duration, fraction, name, once, oneOf, type Parsed } from "../../input/schema/values.js";

const believedFields = once(() => ({
  allocatable: optional(resources(), "What pods can use: cpu, memory, pods (default 110), extended resources."),
  labels: optional(labels(), "As on a Node. kubernetes.io/hostname is added."),
  taints: optional(list(taint()), "As on a Node."),
}));

const machineFields = once(() => ({
  ...believedFields(),
  capacity: optional(resources(), "The machine's full size. Default: allocatable."),
  instanceType: optional(name(), "Fills in capacity, allocatable, price and labels from the built-in catalogue."),
  pricePerHour: optional(series(), "Billed from the request until the node vanishes."),
}));

const groupOptions = once(() =>
  object({
    scaleDownUtilizationThreshold: optional(fraction(), "A node that is fuller than this stays."),
    scaleDownGpuUtilizationThreshold: optional(fraction(), "The same for a GPU node."),
    scaleDownUnneededTime: optional(duration(), "How long a ready node must be unneeded."),
    scaleDownUnreadyTime: optional(duration(), "How long an unready node must be unneeded."),
    maxNodeProvisionTime: optional(duration(), "How long the autoscaler waits for a new node."),
    ignoreDaemonSetsUtilization: optional(boolean(), "Leaves DaemonSet pods out of utilization."),
    zeroOrMaxNodeScaling: optional(boolean(), "The group has either no nodes or maxSize."),
    allowNonAtomicScaleUpToMax: optional(boolean(), "Such a group may keep the part of a scale-up that arrived."),
  }),
);

export const nodeGroup = once(() =>
  object(
    {
      name: required(name(), "New nodes are named NAME-1, NAME-2 and so on."),
      minSize: optional(count(), "The fewest nodes. Default: 0."),
      maxSize: required(count(), "The most nodes."),
      size: optional(count(), "Nodes at 0s, listed ones included. Default: the larger of minSize and those listed."),
      ...machineFields(),
      capacityType: optional(
        oneOf("on-demand", "spot"),
        "Which of the catalogue's prices applies. Default: by its nodes' labels.",
      ),
      zones: optional(list(name()), "Its nodes are spread evenly over these."),
      selector: optional(anySelector(), "Labels that put a Node from `manifests` in this group."),
      template: optional(object(believedFields()), "What the autoscaler believes until it has seen a node of it."),
      ...machineTimeFields(),
      startupTaints: optional(
        list(startupTaint()),
        "Taints that a new node registers with, and loses some time after it is ready.",
      ),
      devicePluginTime: optional(duration(), "From ready until a new node offers its extended resources. Default: 0s."),
      options: optional(groupOptions(), "Cluster Autoscaler's per-group options. Default: its flags."),
    },
    {
      ...Object.fromEntries(["max", "maxNodes", "maxCount"].map((key) => [key, 'Did you mean "maxSize"?'])),
      ...Object.fromEntries(["min", "minNodes", "minCount"].map((key) => [key, 'Did you mean "minSize"?'])),
      ...Object.fromEntries(["cpu", "memory"].map((key) => [key, 'It belongs under "allocatable".'])),
      desiredCapacity: 'Did you mean "size"?',
      price: 'Did you mean "pricePerHour"?',
    },
  ),
);

export const node = once(() =>
  object({
    name: required(name(), "The node's name."),
    group: optional(name(), "Its node group, which fills in what is left out. Without one it is not autoscaled."),
    pool: optional(name(), "Its node pool, instead of a group. Size and price come from its instanceType."),
    ...machineFields(),
    zone: optional(name(), "For a node of a pool. Default: the first in which its type is offered."),
    capacityType: optional(oneOf("on-demand", "spot"), "For a node of a pool. Default: on-demand."),
    annotations: optional(labels(), "As on a Node."),
    unschedulable: optional(boolean(), "Whether it is cordoned."),
    ready: optional(boolean(), "Default: true."),
    age: optional(duration(), "How long it has existed at 0s. Default: 1d."),
  }),
);

export type NodeGroupInput = Parsed<typeof nodeGroup>;
export type NodeInput = Parsed<typeof node>;
