import { ALL_RUNS } from "../controllers/runs.js";
import { readSeries } from "../model/series-reader.js";
import type { WorkloadSpec } from "../model/workloads.js";
import { followSeries } from "../world/follow-series.js";
import { placeInitialPods } from "../world/pods/initial-placement.js";
import type { Workload } from "../world/workloads/workload.js";
import type { World } from "../world/world.js";

function setReplicas({ recorder }: World, workload: Workload, to: number, by: "series" | "event"): void {
  const { subject, replicas: from } = workload;
  if (to === from) return;
  const action = to > from ? "scale-up" : "scale-down";
  recorder.record({ controller: "workload", subject, action, from, to, reason: "ReplicasSet", details: { by } });
  workload.scaleTo(to);
}

/** Under an autoscaler that picks the first count. It has at least the pods that it places. */
function initialReplicas(world: World, spec: WorkloadSpec): number {
  const [fitted = 1] = ALL_RUNS.flatMap((run) => run.initialReplicas?.(world, spec) ?? []);
  return Math.max(
    fitted,
    spec.placement.reduce((sum, { count }) => sum + count, 0),
  );
}

function start(world: World, workload: Workload): void {
  const { scenario, clock } = world;
  const { spec } = workload;
  if (spec.replicas === null) return workload.start(spec.kind === "DaemonSet" ? 0 : initialReplicas(world, spec));
  const series = readSeries(spec.replicas, scenario.seed);
  let stated = Math.ceil(series.heldValueAt(0));
  workload.start(stated);
  followSeries(clock, series, (value) => {
    // A count that an event has set holds until the series really moves.
    if (Math.ceil(value) !== stated) setReplicas(world, workload, (stated = Math.ceil(value)), "series");
  });
}

/** Makes and places the pods that exist at 0s, and has each workload follow the counts that the scenario states. */
export function startWorkloads(world: World): void {
  for (const workload of world.workloads.values()) start(world, workload);
  placeInitialPods(world.cluster, world.pods, (pod) => world.scheduler.chooseNode(pod));
  world.podAccounts.start();
  world.onEvent("setReplicas", ({ workload: id, replicas }) => {
    const workload = world.workloads.get(id);
    if (workload) setReplicas(world, workload, replicas, "event");
  });
}
