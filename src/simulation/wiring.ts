import type { Clock } from "../engine/clock.js";
import type { SignalRecorder } from "../engine/signal-recorder.js";
import type { DecisionLog } from "../model/decision.js";
import type { EventKind, ScenarioEvent } from "../model/events.js";
import type { Scenario } from "../model/scenario.js";
import type { Cluster } from "../state/cluster.js";
import type { PodLifecycle } from "../world/pods/pod-lifecycle.js";
import type { Workload } from "../world/workloads/workload.js";

/** The parts of a run at 0s, before any pod exists. Only `simulation/` sees them all; a controller gets narrow views. */
export interface Wiring {
  scenario: Scenario;
  clock: Clock;
  cluster: Cluster;
  pods: PodLifecycle;
  /** By id. */
  workloads: ReadonlyMap<string, Workload>;
  signals: SignalRecorder;
  log: DecisionLog;
  onEvent<Kind extends EventKind>(kind: Kind, handle: (event: ScenarioEvent<Kind>) => void): void;
  warn(path: string, message: string): void;
}
