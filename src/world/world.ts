import type { Clock } from "../engine/clock.js";
import type { SignalRecorder } from "../engine/signal-recorder.js";
import type { Apis } from "../model/controllers.js";
import type { EventKind, ScenarioEvent } from "../model/events.js";
import type { NodeBlocker } from "../model/node-blockers.js";
import type { PodTemplate } from "../model/pod-template.js";
import type { Recorder } from "../model/recorder.js";
import type { FiguresByScope } from "../model/run.js";
import type { Scenario } from "../model/scenario.js";
import type { WorkloadSpec } from "../model/workloads.js";
import type { Cluster } from "../state/cluster.js";
import type { Node } from "../state/node.js";
import type { NodeAccounts } from "./accounting/node-accounts.js";
import type { PodAccounts } from "./accounting/pod-accounts.js";
import type { Cloud } from "./cloud/cloud.js";
import type { NodeLifecycle } from "./cloud/node-lifecycle.js";
import type { Demand } from "./demand/demand.js";
import type { EvictionApi } from "./eviction/eviction-api.js";
import type { PodLifecycle } from "./pods/pod-lifecycle.js";
import type { Scheduler } from "./scheduler/scheduler.js";
import type { Workload } from "./workloads/workload.js";

/** Everything that the controllers act on, and the books kept on it. */
export interface World {
  scenario: Scenario;
  clock: Clock;
  cluster: Cluster;
  cloud: Cloud;
  nodes: NodeLifecycle;
  pods: PodLifecycle;
  evictions: EvictionApi;
  scheduler: Scheduler;
  /** By id. */
  workloads: ReadonlyMap<string, Workload>;
  demand: Demand;
  nodeAccounts: NodeAccounts;
  podAccounts: PodAccounts;
  signals: SignalRecorder;
  recorder: Recorder;
  /** Each is there once its controller has started. */
  apis: Partial<Apis>;
  /** By workload, a reader of the summary figures that its autoscaler adds. */
  addedFigures: Map<string, () => Record<string, number>>;
  /** Each says, of a node that its controller manages, all that keeps the node now. */
  blockerFinders: ((node: Node) => NodeBlocker[])[];
  warnings: { path: string; message: string }[];
  onEvent<Kind extends EventKind>(kind: Kind, handle: (event: ScenarioEvent<Kind>) => void): void;
  warn(path: string, message: string): void;
}

/** How a controller joins a run. */
export interface ControllerRun {
  /** Called before any node exists. */
  prepare?(world: World): void;
  /**
   * Called once the nodes of 0s exist, and before the workloads' pods do; a controller that started earlier may have made
   * its own. Returns a reader of its scopes' figures, if it has any.
   */
  start?(world: World): (() => Partial<FiguresByScope>) | undefined;
  /** The first count of a workload that leaves it to this controller. */
  initialReplicas?(world: World, workload: WorkloadSpec): number | undefined;
  /** Of the pods that it makes itself. */
  podTemplates?(scenario: Scenario): PodTemplate[];
}
