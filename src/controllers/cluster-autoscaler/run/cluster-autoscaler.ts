// Upstream: cluster-autoscaler/core/static_autoscaler.go
import type { SignalRecorder } from "../../../engine/signal-recorder.js";
import type { PodShape } from "../../../state/placement/pod-shape.js";
import type { ClusterBlocker } from "../model/blockers.js";
import { HealthReports } from "./registry/health-reports.js";
import type { Registry } from "./registry/registry.js";
import { Cooldowns } from "./scale-down/cooldowns.js";
import { nodeBlockers } from "./scale-down/node-blockers.js";
import { ScaleDown } from "./scale-down/scale-down.js";
import { ScaleUp, type ScaleUpContext } from "./scale-up/scale-up.js";
import { NodeTemplates } from "./snapshot/node-templates.js";
import { PodSearch } from "../../../state/placement/pod-search.js";
import { Snapshot } from "./snapshot/snapshot.js";
import type { Context } from "./context.js";
import type { TrackedNode } from "./tracked.js";

export interface AutoscalerContext {
  context: Context;
  registry: Registry;
  signals: SignalRecorder;
  daemonSets: readonly PodShape[];
  /** Seeds the choice of each group's sample node. */
  sampleKey: number;
  expanders: ScaleUpContext["expanders"];
}

/** Cluster Autoscaler's loop. */
export class ClusterAutoscaler {
  private readonly health: HealthReports;
  private readonly templates: NodeTemplates;
  private readonly snapshot: Snapshot;
  private readonly scaleUp: ScaleUp;
  private readonly scaleDown: ScaleDown;

  constructor(private readonly parts: AutoscalerContext) {
    const { context, registry, signals, daemonSets } = parts;
    this.health = new HealthReports(context, registry, signals);
    this.templates = new NodeTemplates(context, daemonSets, parts.sampleKey);
    this.snapshot = new Snapshot(context, registry, this.templates);
    const { templates, snapshot } = this;
    const shared = {
      ...parts,
      templates,
      snapshot,
      search: new PodSearch(context.cluster.placement),
      cooldowns: new Cooldowns(context),
    };
    this.scaleUp = new ScaleUp(shared);
    this.scaleDown = new ScaleDown(shared);
  }

  /** Returns whether it scaled up or started a deletion. */
  loop(): boolean {
    const { context, registry } = this.parts;
    if (!context.flags["scale-up-from-zero"] && context.inventory.usableNodes() === 0)
      return this.skipLoop("NoReadyNodes");
    this.templates.refresh();
    registry.update();
    this.health.recordGroups();
    registry.removeUnregistered();
    const healthy = registry.isClusterHealthy();
    const resized = healthy && registry.repair();
    this.health.reportGroups();
    if (!healthy) return this.skipLoop("ClusterUnhealthy");
    this.health.reportCluster("ClusterHealthy");
    return !resized && this.scale();
  }

  blockersOf(tracked: TrackedNode): ClusterBlocker[] {
    return nodeBlockers(tracked, this.parts.context, this.snapshot);
  }

  private skipLoop(state: "NoReadyNodes" | "ClusterUnhealthy"): false {
    this.health.reportCluster(state);
    this.scaleDown.stopTimers();
    return false;
  }

  private scale(): boolean {
    const { cluster, flags } = this.parts.context;
    cluster.placement.beginTrial();
    this.snapshot.build();
    const result = this.scaleUp.helpPendingPods(this.scaleDown.deletions);
    const removals = this.scaleDown.plan(result === "waiting");
    cluster.placement.rollBack();
    this.scaleDown.act(removals);
    const raised = flags["enforce-node-group-min-size"] && this.scaleUp.enforceMinSizes();
    return result === "scaled" || removals.length > 0 || raised;
  }
}
