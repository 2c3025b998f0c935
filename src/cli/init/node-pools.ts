import { optsOutOfPools } from "../../controllers/karpenter/model/labels.js";
import { valuesOfType } from "../../controllers/karpenter/model/type-list.js";
import { ZONE_LABEL } from "../../model/labels.js";
import { listed } from "../../model/names.js";
import type { Scenario } from "../../model/scenario.js";
import { tolerates } from "../../model/taints.js";
import { taintOf } from "../../model/well-known.js";
import { comment, flow } from "../yaml-lines.js";

const SYSTEM_TYPES = ["m5.large", "Standard_D2s_v5", "e2-standard-2"];
const CRITICAL_ADDONS = taintOf("CriticalAddonsOnly", "NoSchedule");

/** Karpenter's own pods, for one, refuse its nodes, so the cluster must have others. */
function systemGroupLines({ workloads, nodes, nodeGroups, nodePools }: Scenario): string[] {
  const outsiders = workloads.filter(({ kind, template }) => kind !== "DaemonSet" && optsOutOfPools(template));
  if (outsiders.length === 0 || nodeGroups.length > 0 || nodes.some(({ pool }) => pool === null)) return [];
  const isTolerated = outsiders.every(({ template }) => tolerates(template.tolerations, CRITICAL_ADDONS));
  const taints = isTolerated ? [{ key: CRITICAL_ADDONS.key, effect: CRITICAL_ADDONS.effect }] : undefined;
  const types = nodePools[0]?.instanceTypes ?? [];
  const zones = [...new Set(types.flatMap((type) => valuesOfType(type, ZONE_LABEL)))];
  const instanceType = SYSTEM_TYPES.find((name) => types.some((type) => type.name === name));
  const machine = { name: "system-nodes", instanceType, minSize: 2, maxSize: 2, zones, taints };
  return [
    ...comment(`EDIT: the nodes outside the pools, on which ${listed(outsiders.map(({ id }) => id))} must run.`),
    "nodeGroups:",
    `  - ${flow(machine)}`,
    "clusterAutoscaler: false",
  ];
}

/** What NodePools in the manifests leave open. */
export function nodePoolLines(scenario: Scenario): string[] {
  const { nodePools, nodes, karpenter } = scenario;
  if (nodePools.length === 0) return [];
  const needsGate = !karpenter.staticCapacity && nodePools.some(({ replicas }) => replicas !== null);
  return [
    ...comment("EDIT: how long a new node takes to register, and then to turn ready, which no manifest says."),
    "nodePools:",
    ...nodePools.map(({ name }) => `  - ${flow({ name, provisionTime: "60s", startupTime: "30s" })}`),
    ...(needsGate ? ["karpenter: { featureGates: { StaticCapacity: true } } # for the pools that have replicas"] : []),
    ...systemGroupLines(scenario),
    ...(nodes.length === 0
      ? ["measureFrom: 5m # the cluster starts with no node, and that first wait should not count"]
      : []),
  ];
}
