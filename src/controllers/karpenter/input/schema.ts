import * as z from "zod";
import { machineTimeFields } from "../../../input/schema/machine-times.js";
import { taint } from "../../../input/schema/pod.js";
import {
  defaulted,
  describeUnknownResource,
  inert,
  isResourceName,
  labels,
  list,
  mapOf,
  object,
  optional,
  required,
  resources,
} from "../../../input/schema/structures.js";
import {
  A_DURATION,
  A_QUANTITY,
  amount,
  boolean,
  count,
  duration,
  integer,
  name,
  once,
  oneOf,
  type Parsed,
  period,
  QUANTITY,
  readDurationMs,
  readQuantity,
  scalar,
  text,
} from "../../../input/schema/values.js";
import type { CountOrPercent } from "../../../model/workloads.js";
import { kubelet } from "./node-class-schema.js";

const durationOrNever = once(() =>
  scalar<number | "Never">(`${A_DURATION}, or Never`, { type: ["string", "number"] }, (value) =>
    value === "Never" ? value : readDurationMs(value),
  ),
);

const budgetSize = once(() =>
  scalar<CountOrPercent>(
    "a whole number, or a percentage from 0% to 100%",
    { type: ["integer", "string"], pattern: "^((100|[0-9]{1,2})%|[0-9]+)$" },
    (value) => {
      const [, percent, whole] = /^(?:(100|\d\d?)%|(\d+))$/.exec(typeof value === "object" ? "" : String(value)) ?? [];
      if (percent !== undefined) return { percent: Number(percent) };
      return whole === undefined ? null : { count: Number(whole) };
    },
  ),
);

const limits = once(() =>
  mapOf((key) => {
    if (key !== "" && key !== "nodes" && !isResourceName(key)) return z.never({ error: describeUnknownResource(key) });
    return scalar(A_QUANTITY, QUANTITY, (value) => {
      const limit = readQuantity(value, key === "cpu" ? 3 : 0);
      return limit !== null && limit >= 0 ? limit : null;
    });
  }),
);

const requirement = once(() =>
  object({
    key: required(name(), "The label."),
    operator: required(
      oneOf("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"),
      "How the label is compared with the values.",
    ),
    values: optional(list(text()), "The values."),
    minValues: optional(integer(1, 50), "A claim's types must show this many different values of the label."),
  }),
);

const template = once(() =>
  object({
    metadata: optional(
      object({
        labels: optional(labels(), "Labels of its nodes."),
        annotations: optional(labels(), "Annotations of its nodes."),
      }),
      "As in a NodePool.",
    ),
    spec: optional(
      object({
        requirements: optional(list(requirement()), "What its nodes may be. A key that is left out allows anything."),
        taints: optional(list(taint()), "Taints of its nodes."),
        startupTaints: optional(list(taint()), "Taints that its nodes have until they are ready."),
        expireAfter: optional(durationOrNever(), "A claim is deleted at this age. Default: 720h."),
        terminationGracePeriod: optional(duration(), "The longest that a drain may take. Default: no limit."),
        kubelet: optional(kubelet(), "As in a v1beta1 NodePool. It replaces the node class's."),
        nodeClassRef: optional(
          object({
            name: required(name(), "A node class from `manifests`."),
            kind: optional(text(), "Such as EC2NodeClass. It tells the provider."),
            group: optional(text(), "Such as karpenter.k8s.aws."),
            ...inert("apiVersion"),
          }),
          "Its node class.",
        ),
      }),
      "As in a NodePool.",
    ),
  }),
);

const budget = once(() =>
  object({
    nodes: defaulted(budgetSize(), "10%", "How many of the pool's nodes may be disrupted at once."),
    reasons: optional(list(oneOf("Empty", "Underutilized", "Drifted")), "What it limits. Default: all three."),
    schedule: optional(text(), "When it turns active, as a cron schedule in UTC. Default: always."),
    duration: optional(duration(), "How long it then stays active."),
  }),
);

const disruption = once(() =>
  object(
    {
      consolidationPolicy: optional(
        oneOf("WhenEmptyOrUnderutilized", "WhenEmpty"),
        "Which nodes may be consolidated. Default: WhenEmptyOrUnderutilized.",
      ),
      consolidateAfter: optional(durationOrNever(), "The wait after a pod last came or went. Default: 0s."),
      budgets: optional(list(budget()), "The smallest active one holds. Default: one of 10%."),
    },
    { expireAfter: "It belongs under template.spec." },
  ),
);

export const nodePool = once(() =>
  object(
    {
      name: required(name(), "Its claims and nodes are named NAME-1, NAME-2 and so on."),
      template: optional(template(), "As in a NodePool's spec."),
      disruption: optional(disruption(), "As in a NodePool's spec."),
      limits: optional(limits(), "The most capacity of each resource, and the most `nodes`."),
      weight: optional(integer(1, 100), "Pools are tried from the heaviest."),
      replicas: optional(count(), "Makes it a static pool of this many nodes."),
      zones: optional(list(name()), "Where it has subnets. Default: every zone."),
      ...machineTimeFields(),
    },
    {
      spec: "Write the keys of a NodePool's spec directly in the entry.",
      ...Object.fromEntries(
        ["requirements", "taints", "expireAfter"].map((key) => [key, "It belongs under template.spec."]),
      ),
      ...Object.fromEntries(
        ["consolidateAfter", "consolidationPolicy", "budgets"].map((key) => [key, "It belongs under disruption."]),
      ),
      ...Object.fromEntries(
        ["minSize", "maxSize"].map((key) => [key, "A Karpenter pool has limits. For a node group, use nodeGroups."]),
      ),
    },
  ),
);

const offering = once(() =>
  object({
    zone: required(name(), "Where it is offered."),
    capacityType: optional(oneOf("on-demand", "spot"), "Default: on-demand."),
    pricePerHour: required(amount(), "Its price."),
  }),
);

export const instanceType = once(() =>
  object({
    name: required(name(), "The value of node.kubernetes.io/instance-type."),
    capacity: required(resources(), "Its full size: cpu, memory, pods (default 110), extended resources."),
    allocatable: optional(resources(), "What pods can use. Default: capacity."),
    labels: optional(labels(), "Labels of its nodes. Default: amd64 and linux."),
    offerings: required(list(offering()), "Where it can be bought, and for how much."),
  }),
);

export const featureGateFields = once(() => ({
  SpotToSpotConsolidation: optional(boolean(), "Lets spot nodes be replaced by cheaper spot. Default: false."),
  StaticCapacity: optional(boolean(), "Lets pools with replicas make nodes. Default: false."),
  ReservedCapacity: optional(boolean(), "Reservations are not simulated."),
  NodeRepair: optional(boolean(), "Not simulated: true gives a warning."),
  NodeOverlay: optional(boolean(), "Not simulated: true gives a warning."),
}));

export const settingFields = once(() => ({
  batchIdleDuration: defaulted(period(), "1s", "A batch closes when no new pod has come for this long."),
  batchMaxDuration: defaulted(period(), "10s", "A batch closes at the latest this long after it opened."),
  preferencePolicy: defaulted(oneOf("Respect", "Ignore"), "Respect", "Whether pods' preferences can cause a node."),
  minValuesPolicy: defaulted(oneOf("Strict", "BestEffort"), "Strict", "Whether minValues gives way when it is unmet."),
  featureGates: optional(object(featureGateFields()), "Karpenter's feature gates."),
}));

export const settings = once(() => object(settingFields()));

export type NodePoolInput = Parsed<typeof nodePool>;
export type InstanceTypeInput = Parsed<typeof instanceType>;
