import type { SignalRecorder } from "../../../engine/signal-recorder.js";
import type { Keep } from "../../../model/cluster/decisions.js";
import type { Registry } from "../registry/registry.js";
import type { PodSearch } from "../snapshot/pod-search.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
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

export interface ScaleDownParts {
  view: View;
  registry: Registry;
  snapshot: Snapshot;
  search: PodSearch;
  cooldowns: Cooldowns;
  signals: SignalRecorder;
}

/** Removes nodes: plans inside the snapshot, and acts on the real cluster after it. */
export class ScaleDown {
  private readonly planner: Planner;
  private readonly deleter: NodeDeleter;
  private readonly reports: NodeReports;

  constructor(private readonly parts: ScaleDownParts) {
    const { view, search, signals } = parts;
    const drainability = new Drainability(view);
    const recentEvictions = new RecentEvictions(view);
    const simulation = new RemovalSimulation(view, search, drainability);
    this.planner = new Planner({ ...parts, simulation, recentEvictions });
    this.deleter = new NodeDeleter({ ...parts, drainability, recentEvictions });
    this.reports = new NodeReports(view, signals);
  }

  get deletions(): ReadonlySet<TrackedNode> {
    return this.deleter.inProgress;
  }

  /** Returns the nodes whose deletion is to start. With `paused` there are none, but the timers run. */
  plan(paused: boolean): Removal[] {
    const { view, cooldowns } = this.parts;
    this.planner.update();
    const { unneeded } = this.planner;
    if (unneeded.length === 0) return unneeded;
    const cooldown = cooldowns.ofCluster();
    const held = paused || cooldown !== null;
    for (const { tracked } of unneeded) tracked.pausedByCooldown = held;
    if (!held) {
      const due = dueNodes(unneeded, this.deletions, this.parts);
      return due.length === 0 ? due : withinParallelism(due, this.deletions, view.flags);
    }
    const cooling: Keep | null = cooldown && { reason: "ScaleDownInCooldown", ...cooldown };
    for (const removal of unneeded) removal.tracked.keep = runningTimer(removal, view.clock.nowMs) ?? cooling;
    return [];
  }

  act(removals: readonly Removal[]): void {
    const { view, cooldowns } = this.parts;
    this.reports.publish(this.planner);
    if (removals.length > 0) {
      for (const removal of removals) this.reports.reportRemoval(removal, "drain");
      this.deleter.start(removals);
      cooldowns.deletionStarted();
    }
    if (view.flags["scale-down-enabled"]) updateSoftTaints(this.planner.unneeded, view);
  }

  /** For a loop that ends early because the cluster is in no state to be judged. */
  stopTimers(): void {
    this.planner.clear();
    this.reports.publish(this.planner);
  }
}
