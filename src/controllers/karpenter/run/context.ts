import type { Draft } from "../../../model/recorder.js";
import { daemonSetShapes } from "../../../world/workloads/daemon-set.js";
import type { World } from "../../../world/world.js";
import type { KarpenterDecision } from "../model/decisions.js";
import { UnavailableOfferings } from "./cloud/unavailable-offerings.js";
import { PoolAccounts } from "./pool-accounts.js";
import { PodCatalog } from "./scheduling/pod-data.js";
import type { PassContext } from "./scheduling/scheduler.js";
import { Snapshot } from "./scheduling/snapshot.js";
import { TopologyCounts } from "./scheduling/topology.js";
import { ClusterState } from "./state/cluster-state.js";

/** What all of Karpenter's controllers share. */
export interface KarpenterContext extends PassContext {
  world: World;
  state: ClusterState;
  unavailable: UnavailableOfferings;
  accounts: PoolAccounts;
  record(decision: Unsigned<Draft<KarpenterDecision>>): void;
}

type Unsigned<Each> = Each extends unknown ? Omit<Each, "controller"> : never;

export function buildContext(world: World): KarpenterContext {
  const { cluster, clock, recorder } = world;
  const state = new ClusterState(world);
  const unavailable = new UnavailableOfferings(clock);
  const topology = new TopologyCounts(cluster);
  const daemonSets = daemonSetShapes(world.workloads.values());
  return {
    world,
    state,
    unavailable,
    topology,
    settings: state.settings,
    snapshot: new Snapshot(state, cluster.placement, { resources: state.resources, unavailable, daemonSets }),
    catalog: new PodCatalog(state, topology),
    accounts: new PoolAccounts(world, state),
    record: (decision) => recorder.record({ controller: "karpenter", ...decision }),
  };
}
