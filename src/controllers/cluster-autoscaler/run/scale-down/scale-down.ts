import type { SignalRecorder } from "../../../../engine/signal-recorder.js";
import type { PodSearch } from "../../../../state/placement/pod-search.js";
import type { Cooldown, UnremovableVerdict } from "../../model/decisions.js";
import type { Context } from "../context.js";
import type { Registry } from "../registry/registry.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import type { TrackedNode } from "../tracked.js";
import type { Cooldowns } from "./cooldowns.js";
import { Drainability } from "./drainability.js";
import { dueNodes, runningTimer } from "./due-nodes.js";
import { NodeDeleter } from "./node-deleter.js";
import { NodeReports } from "./node-reports.js";
import { withinParallelism } from "./parallelism.js";
import { Planner } from "./planner.js";
import { RecentEvictions } from "./recent-evictions.js";
import { RemovalSimulation, type Removal } from "./removal-simulation.js";
import { updateSoftTaints } from "./soft-taints.js";
import type { Verdicts } from "./verdicts.js";

// Upstream: cluster-autoscaler/core/static_autoscaler.go (RunOnce)

export interface ScaleDownContext {
  context: Context;
  registry: Registry;
  snapshot: Snapshot;
  search: PodSearch;
  cooldowns: Cooldowns;
  signals: SignalRecorder;
}

function heldBack(unneeded: readonly Removal[], cooldown: Cooldown | null, nowMs: number): Verdicts<Removal> {
  const cooling: UnremovableVerdict | null = cooldown && { reason: "ScaleDownInCooldown", ...cooldown };
  return {
    passed: [],
    kept: unneeded.map((removal) => ({ tracked: removal.tracked, verdict: runningTimer(removal, nowMs) ?? cooling })),
  };
}

/** Each node gets the verdict of the stage that kept it, and none if it passed them all. */
function store(stages: readonly Verdicts<Removal>[], held: boolean): void {
  for (const { kept } of stages) for (const { tracked, verdict } of kept) note(tracked, verdict, held);
  for (const { tracked } of stages.at(-1)?.passed ?? []) note(tracked, null, held);
}

function note(tracked: TrackedNode, verdict: UnremovableVerdict | null, held: boolean): void {
  tracked.keep = verdict;
  tracked.pausedByCooldown = held && tracked.unneededSinceMs !== null;
}

/** Removes nodes: plans inside the snapshot, and acts on the real cluster after it. */
export class ScaleDown {
  private readonly planner: Planner;
  private readonly deleter: NodeDeleter;
  private readonly reports: NodeReports;

  constructor(private readonly parts: ScaleDownContext) {
    const { context, search, signals } = parts;
    const drainability = new Drainability(context);
    const recentEvictions = new RecentEvictions(context);
    const simulation = new RemovalSimulation(context, search, drainability);
    this.planner = new Planner({ ...parts, simulation, recentEvictions });
    this.deleter = new NodeDeleter({ ...parts, drainability, recentEvictions });
    this.reports = new NodeReports(context, signals);
  }

  get deletions(): ReadonlySet<TrackedNode> {
    return this.deleter.inProgress;
  }

  /** Returns the nodes whose deletion is to start. With `paused` there are none, but the timers run. */
  plan(paused: boolean): Removal[] {
    const { context, cooldowns } = this.parts;
    const unneeded = this.planner.update();
    const cooldown = cooldowns.ofCluster();
    const held = paused || cooldown !== null;
    const due = held
      ? heldBack(unneeded.passed, cooldown, context.clock.nowMs)
      : dueNodes(unneeded.passed, this.deletions, this.parts);
    const starting = withinParallelism(due.passed, this.deletions, context.flags);
    store([unneeded, due, starting], held);
    return starting.passed;
  }

  act(removals: readonly Removal[]): void {
    const { context, cooldowns } = this.parts;
    this.reports.publish(this.planner);
    if (removals.length > 0) {
      for (const removal of removals) this.reports.reportRemoval(removal, "drain");
      this.deleter.start(removals);
      cooldowns.deletionStarted();
    }
    if (context.flags["scale-down-enabled"]) updateSoftTaints(this.planner.unneeded, context);
  }

  /** For a loop that ends early because the cluster is in no state to be judged. */
  stopTimers(): void {
    store([this.planner.clear()], false);
    this.reports.publish(this.planner);
  }
}
