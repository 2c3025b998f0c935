import type { Scope } from "../../../model/scope.js";
import { signal, SUMMARY_FIGURES } from "../../../model/signals.js";
import type { Gate, KarpenterDecision } from "./decisions.js";
import type { KarpenterSettings, NodePoolSpec } from "./spec.js";

const FIGURES = {
  ...SUMMARY_FIGURES.nodeGroups,
  evictions: signal("count", "Pods that its drains evicted, DaemonSet pods aside"),
  consolidated: signal("count", "Nodes removed or replaced as empty or underutilized"),
  drifted: signal("count", "Nodes removed or replaced for drift"),
  expired: signal("count", "Nodes that reached expireAfter"),
  interrupted: signal("count", "Spot nodes that the cloud took back"),
};

export const NODE_POOLS_SCOPE: Scope = {
  noun: "node pool",
  ids: ({ nodePools }) => nodePools.map(({ name }) => name),
  signals: {
    claims: signal("count", "Launched claims, until they vanish"),
    nodes: signal("count", "Claims whose node has registered"),
    disrupting: signal("count", "Claims that a command has chosen, or that are being deleted"),
    cpu: signal("cores", "Cpu capacity that counts against its limits"),
    memory: signal("bytes", "Memory capacity that counts against its limits"),
    costPerHour: signal("money", "Price of all its claims"),
    mix: signal("text", "Its claims, as TYPE/CAPACITYTYPE:COUNT joined by commas"),
  },
  stateFields: ["claims", "nodes", "disrupting"],
  figures: FIGURES,
  table: {
    title: "node pool",
    plotted: "nodes",
    always: { peakNodes: "peak", nodesAdded: "added", nodesRemoved: "removed", nodeHours: "node\nhours" },
    ifAny: { cost: "cost", evictions: "evicted", expired: "expired", interrupted: "spot\nlost" },
  },
};

export function poolSubject(name: string): string {
  return `nodePools.${name}`;
}

declare module "../../../model/controllers.js" {
  interface Controllers {
    karpenter: {
      /** It runs when there is a pool. */
      spec: { nodePools: readonly NodePoolSpec[]; karpenter: KarpenterSettings };
      decision: KarpenterDecision;
    };
  }
}

declare module "../../../model/node-blockers.js" {
  interface NodeBlockers {
    karpenter: Gate;
  }
}

declare module "../../../model/events.js" {
  interface EventPayloads {
    setNodePool: { pool: NodePoolSpec };
    setNodePoolReplicas: { pool: string; replicas: number };
  }
}

declare module "../../../model/run.js" {
  interface ScopeFigures {
    nodePools: keyof typeof FIGURES;
  }
}
