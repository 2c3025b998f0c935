import type { ControllerInput, Settable } from "../../../input/controller-input.js";
import { machineTimeFields } from "../../../input/schema/machine-times.js";
import { defaultsIn, entries, optional } from "../../../input/schema/structures.js";
import { child } from "../../../input/tree/tree.js";
import type { ControllerSpec } from "../../../model/controllers.js";
import { INSTANCE_TYPE_LABEL } from "../../../model/labels.js";
import { NODE_POOLS_SCOPE, poolSubject } from "../model/index.js";
import { allowsSpot, poolRequirements } from "../model/requirements.js";
import { DISRUPTION_PERIOD_MS } from "../model/spec.js";
import { allowedTypes } from "../model/type-list.js";
import { buildKarpenter, buildNodePool } from "./build.js";
import { checkFailureFilters } from "./checks.js";
import { importKarpenter, KARPENTER_KINDS } from "./manifests/import.js";
import { isKarpenter } from "./manifests/settings.js";
import { nodeClass } from "./node-class-schema.js";
import { buildPoolNode } from "./nodes.js";
import { hasTiesThatMatter } from "./price-ties.js";
import { instanceType, nodePool, settingFields, settings } from "./schema.js";

const POOL_DEFAULTS = {
  "template.spec.expireAfter": "720h",
  "disruption.consolidationPolicy": "WhenEmptyOrUnderutilized",
  "disruption.consolidateAfter": "0s",
  "disruption.budgets": [{ nodes: "10%" }],
};

const SETTABLE: Settable = {
  list: "nodePools",
  fields: ["template", "disruption", "limits", "weight"],
  actions(entry, _, { nodePools }) {
    const input = entry.parse(nodePool());
    const types = nodePools.find(({ name }) => name === entry.key)?.instanceTypes;
    if (!input || !types) return [];
    return [{ kind: "setNodePool", pool: buildNodePool({ id: entry.key, input, place: entry }, types) }];
  },
  resize(entry, replicas, place) {
    if (!child(entry.tree, "replicas")) place.error("a pool cannot become static later. Give it replicas from 0s.");
    return { kind: "setNodePoolReplicas", pool: entry.key, replicas };
  },
};

export const KARPENTER_INPUT: ControllerInput<ControllerSpec<"karpenter">> = {
  fields: () => ({
    nodePools: entries(nodePool, "Karpenter's pools, or overrides for the NodePools in `manifests`."),
    instanceTypes: entries(instanceType, "The machines that pools choose from, instead of the built-in catalogue."),
    nodeClasses: entries(
      nodeClass,
      "What decides the size of a pool's nodes, or overrides for the node classes in `manifests`.",
    ),
    karpenter: optional(settings(), "Karpenter's settings."),
  }),
  kinds: KARPENTER_KINDS,
  // A NodePool's template is no pod's, and Karpenter's own environment holds its settings.
  keepsWhole: (kind, object) => kind === "NodePool" || isKarpenter(object),
  importManifests: importKarpenter,
  build: buildKarpenter,
  poolNode: buildPoolNode,
  check: checkFailureFilters,
  machinePools: ({ nodePools }) => nodePools.map(({ name }) => ({ name, subject: poolSubject(name), hasPrices: true })),
  machineChoices: ({ nodePools }) =>
    nodePools.map((pool) => ({
      subject: poolSubject(pool.name),
      types: allowedTypes(pool).map(({ name, labels }) => ({ ...labels, [INSTANCE_TYPE_LABEL]: name })),
      hasSpot: allowsSpot(poolRequirements(pool)),
    })),
  periods: ({ nodePools }) => [
    ...(nodePools.length > 0 ? [{ ms: DISRUPTION_PERIOD_MS, keys: ["duration"] }] : []),
    ...nodePools.flatMap(({ template: { expireAfterMs: ms } }) =>
      ms && ms < DISRUPTION_PERIOD_MS ? { ms, keys: ["nodePools"] } : [],
    ),
  ],
  settable: [SETTABLE],
  settings: ({ nodePools }) => (nodePools.length > 0 ? defaultsIn(settingFields(), "karpenter.") : {}),
  entrySettings: ({ nodePools }) => ({
    nodePools: nodePools.map(() => ({ ...POOL_DEFAULTS, ...defaultsIn(machineTimeFields()) })),
  }),
  contents: ({ nodePools }) => [[nodePools.length, "node pool"]],
  dependsOnSeed: hasTiesThatMatter,
  scopes: { nodePools: NODE_POOLS_SCOPE },
};
