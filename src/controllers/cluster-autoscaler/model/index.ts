import type { Scenario } from "../../../model/scenario.js";
import type { ClusterDecision } from "./decisions.js";
import type { ClusterFlags } from "./flags.js";

declare module "../../../model/controllers.js" {
  interface Controllers {
    cluster: {
      /** Null when it is turned off. */
      spec: { clusterAutoscaler: ClusterFlags | null };
      decision: ClusterDecision;
    };
  }
}

/** Without node groups it still gives its verdict on listed nodes, unless another autoscaler has the cluster. */
export function runsInScenario(scenario: Scenario): scenario is Scenario & { clusterAutoscaler: ClusterFlags } {
  const { clusterAutoscaler, nodeGroups, machinePools, nodes } = scenario;
  return clusterAutoscaler !== null && (nodeGroups.length > 0 || (machinePools.length === 0 && nodes.length > 0));
}
