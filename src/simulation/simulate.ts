import { ALL_RUNS } from "../controllers/runs.js";
import type { Figures, NodeAtEnd, RecordingPlan, Run, Summary } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import type { Node } from "../state/node.js";
import { meterCpu } from "../world/accounting/cpu-meters.js";
import { DrainOutages } from "../world/accounting/drain-outages.js";
import type { World } from "../world/world.js";
import { buildWorld } from "./build-world.js";
import { recordFor } from "./recording.js";
import { startWorkloads } from "./start-workloads.js";
import { warnOfTimedTolerations } from "./toleration-warning.js";
import { wireEvents } from "./wire-events.js";

export interface Simulation {
  /** The recorded signals so far. */
  signals: Run["signals"];
  /** Plays every instant up to and including `timeMs`, but not past the scenario's end. */
  advanceTo(timeMs: number): void;
  /** Plays what is left. Call it once. */
  finish(): Run;
}

function workloadFigures({ podAccounts, demand, addedFigures }: World): Summary["workloads"] {
  const entries = podAccounts.finish().map(({ id, figures }): [string, Figures<"workloads">] => {
    const { pendingP95, evictions, ...counts } = figures;
    return [id, { ...counts, ...demand.figures(id), pendingP95, evictions, ...addedFigures.get(id)?.() }];
  });
  return Object.fromEntries(entries);
}

function nodeAtEnd({ name, pool, machine, host }: Node): NodeAtEnd {
  return { name, pool, labels: machine.labels, owners: host.pods.map(({ owner }) => owner.subject) };
}

/** By subject, all that keeps each of the wanted nodes. */
export function blockersNow({ cluster, blockerFinders }: World, wants: (subject: string) => boolean): Run["blockers"] {
  const nodes = cluster.nodes.filter(({ name }) => wants(`nodes.${name}`));
  return new Map(nodes.map((node) => [`nodes.${node.name}`, blockerFinders.flatMap((find) => find(node))]));
}

/** Sets up the state at 0s, and returns the world with the way to play it. May throw `ScenarioProblem`. */
export function startSimulation(scenario: Scenario, ...plans: RecordingPlan[]): Simulation & { world: World } {
  const { signals, log } = recordFor(plans);
  const world = buildWorld(scenario, signals, log);
  const { clock, cluster, cloud, nodeAccounts, podAccounts } = world;
  wireEvents(world);
  warnOfTimedTolerations(world);
  const outages = new DrainOutages(
    { clock, cluster, signals, measureFromMs: scenario.measureFromMs },
    world.workloads.values(),
  );
  const cpuMeters = meterCpu(world, (type) => plans.some((plan) => plan.metersCpuOf?.(type)));
  for (const run of ALL_RUNS) run.prepare?.(world);
  cloud.addInitialNodes();
  world.demand.start();
  const figureReaders = ALL_RUNS.flatMap((run) => run.start?.(world) ?? []);
  startWorkloads(world);

  const sample = (): void => signals.sample(clock.nowMs);
  sample();
  signals.flush();
  const advanceTo = (timeMs: number): void => {
    clock.runUntil(Math.min(timeMs, scenario.durationMs), sample);
    signals.flush();
  };
  const finish = (): Run => {
    advanceTo(scenario.durationMs);
    const ofWorld = {
      ...nodeAccounts.clusterFigures(),
      ...podAccounts.clusterFigures(),
      nodeGroups: Object.fromEntries([...cloud.groups].map(([name, group]) => [name, nodeAccounts.poolFigures(group)])),
      workloads: workloadFigures(world),
      metrics: world.demand.queueFigures(),
    };
    const summary: Summary = Object.assign(ofWorld, ...figureReaders.map((read) => read()));
    const blockers = blockersNow(world, (subject) => plans.some((plan) => plan.wantsBlockers?.(subject)));
    const { slowestStarts } = podAccounts;
    return {
      summary,
      signals: signals.tracks,
      warnings: world.warnings,
      blockers,
      slowestStarts,
      drainOutages: outages.finish(),
      cpuMeters: cpuMeters(),
      nodesAtEnd: cluster.nodes.map(nodeAtEnd),
    };
  };
  return { world, signals: signals.tracks, advanceTo, finish };
}

export function simulate(scenario: Scenario, ...plans: RecordingPlan[]): Run {
  return startSimulation(scenario, ...plans).finish();
}
