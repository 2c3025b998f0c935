import { Phase } from "../../../engine/clock.js";
import { randomKey, randomStream } from "../../../engine/random.js";
import { hasUnlimitedCapacity } from "../../../model/scenario.js";
import { priceAt } from "../../../model/series-reader.js";
import { ABSENT_NODE } from "../../../model/signals.js";
import { daemonSetShapes } from "../../../world/workloads/daemon-set.js";
import type { ControllerRun, World } from "../../../world/world.js";
import type { ClusterFlags } from "../model/flags.js";
import { runsInScenario } from "../model/index.js";
import { ClusterAutoscaler } from "./cluster-autoscaler.js";
import { Inventory } from "./inventory.js";
import { scheduleLoops } from "./loop-timer.js";
import { ClassicRegistry } from "./registry/classic-registry.js";
import { CurrentRegistry } from "./registry/current-registry.js";
import { startupCleanup } from "./startup-cleanup.js";
import { type Group, isManagedElsewhere } from "./tracked.js";

const RULE_SETS = {
  "v1.34": { Registry: CurrentRegistry, fixedFlags: {} },
  // The classic planner always starts with no node unneeded.
  classic: { Registry: ClassicRegistry, fixedFlags: { "node-deletion-candidate-ttl": 0 } },
};

const GROUP_VERDICTS = [
  "ready",
  "unready",
  "notStarted",
  "longNotStarted",
  "deleted",
  "upcoming",
  "healthy",
  "backoff",
  "unneeded",
];

/** With no autoscaler its signals exist all the same, and say nothing. */
function offerNoVerdicts({ signals, cloud, cluster, scenario }: World): void {
  signals.offer("cluster", { healthy: () => (hasUnlimitedCapacity(scenario) ? true : null) });
  for (const name of cloud.groups.keys()) {
    signals.offer(`nodeGroups.${name}`, Object.fromEntries(GROUP_VERDICTS.map((field) => [field, () => null])));
  }
  const none = (): null => null;
  const readers = {
    utilization: none,
    unneeded: () => false,
    unremovable: none,
    blockingReason: none,
    blockingPod: none,
  };
  cluster.onNodeChange((node, change) => {
    if (change === "added" && !isManagedElsewhere(node)) signals.offer(`nodes.${node.name}`, readers, ABSENT_NODE);
  });
}

function warnOfUnpricedGroups({ scenario, warn }: World, flags: ClusterFlags): void {
  if (!flags.expander.includes("price")) return;
  for (const { name, pricePerHour } of scenario.nodeGroups) {
    if (pricePerHour) continue;
    warn(`nodeGroups.${name}`, `the price expander never picks "${name}", which has no price. Give it a pricePerHour.`);
  }
}

function prepare(world: World): void {
  const { scenario, clock, cluster, evictions, recorder, signals } = world;
  if (!runsInScenario(scenario)) return offerNoVerdicts(world);
  const { Registry, fixedFlags } = RULE_SETS[scenario.rules];
  const flags = { ...scenario.clusterAutoscaler, ...fixedFlags };
  warnOfUnpricedGroups(world, flags);
  const inventory = new Inventory(world.cloud.groups.values(), cluster, clock, flags);
  const context = { clock, flags, cluster, inventory, evictions, recorder };
  const priceOf = ({ cloud: { spec } }: Group): number | null =>
    spec.pricePerHour && priceAt(spec.pricePerHour, scenario.seed, clock.nowMs);
  const autoscaler = new ClusterAutoscaler({
    context,
    registry: new Registry(context),
    signals,
    daemonSets: daemonSetShapes(world.workloads.values()),
    sampleKey: randomKey(scenario.seed, "sample-node"),
    expanders: { random: randomStream(scenario.seed, "expander"), priceOf },
  });
  clock.after(0, Phase.ClusterAutoscaler, () => startupCleanup(context, scenario.startEpochMs));
  world.blockerFinders.push((node) => {
    const tracked = isManagedElsewhere(node) ? null : inventory.of(node.host);
    return tracked ? autoscaler.blockersOf(tracked).map((blocker) => ({ controller: "cluster", ...blocker })) : [];
  });
  scheduleLoops(context, () => autoscaler.loop());
}

export const CLUSTER_AUTOSCALER_RUN: ControllerRun = { prepare };
