import type { Figures, RecordingPlan, Run, Summary } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import { recordFor } from "./recording.js";
import { startWorkloads } from "./start-workloads.js";
import { wireClusterAutoscaler } from "./wire-cluster-autoscaler.js";
import { wireEvents } from "./wire-events.js";
import { wireHpas, type DemandFigures } from "./wire-hpas.js";
import { wireRunners } from "./wire-runners.js";
import { buildWorld, type World } from "./world.js";

export interface Simulation {
  /** The recorded signals so far. */
  signals: Run["signals"];
  /** Plays every instant up to and including `timeMs`, but not past the scenario's end. */
  advanceTo(timeMs: number): void;
  /** Plays what is left. Call it once. */
  finish(): Run;
}

function workloadFigures(world: World, demandFigures: (id: string) => DemandFigures): Summary["workloads"] {
  const entries = world.podAccounts.finish().map(({ id, figures }): [string, Figures<"workloads">] => {
    const { pendingP95, evictions, ...counts } = figures;
    return [id, { ...counts, ...demandFigures(id), pendingP95, evictions }];
  });
  return Object.fromEntries(entries);
}

/** Sets up the state at 0s, and returns the world with the way to play it. May throw `ScenarioProblem`. */
export function startSimulation(scenario: Scenario, ...plans: RecordingPlan[]): Simulation & { world: World } {
  const { signals, log } = recordFor(plans);
  const world = buildWorld(scenario, signals, log);
  const { clock, cloud, nodeAccounts, podAccounts } = world;
  wireEvents(world);
  wireClusterAutoscaler(world);
  cloud.addInitialNodes();
  const demandFigures = wireHpas(world);
  const runnerFigures = wireRunners(world);
  startWorkloads(world);

  const sample = (): void => signals.sample(clock.nowMs);
  sample();
  const advanceTo = (timeMs: number): void => clock.runUntil(Math.min(timeMs, scenario.durationMs), sample);
  const finish = (): Run => {
    advanceTo(scenario.durationMs);
    const summary: Summary = {
      ...nodeAccounts.clusterFigures(),
      ...podAccounts.clusterFigures(),
      nodeGroups: Object.fromEntries(scenario.nodeGroups.map(({ name }) => [name, nodeAccounts.groupFigures(name)])),
      workloads: workloadFigures(world, demandFigures),
      runners: runnerFigures(),
    };
    return { summary, signals: signals.tracks, warnings: world.warnings, slowestStarts: podAccounts.slowestStarts };
  };
  return { world, signals: signals.tracks, advanceTo, finish };
}

export function simulate(scenario: Scenario, ...plans: RecordingPlan[]): Run {
  return startSimulation(scenario, ...plans).finish();
}
