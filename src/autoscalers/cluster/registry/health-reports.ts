import type { SignalRecorder, SignalSource } from "../../../engine/signal-recorder.js";
import type { GroupStatus } from "../../../model/cluster/decisions.js";
import type { View } from "../view.js";
import type { GroupRecord, Registry } from "./registry.js";

type ClusterState = "ClusterHealthy" | "ClusterUnhealthy" | "NoReadyNodes";

interface GroupWatch {
  record: GroupRecord;
  told: "NodeGroupHealthy" | "NodeGroupUnhealthy";
  /** As of the registry's last update; kept only while they are recorded. */
  healthy: boolean;
  status: GroupStatus;
  source: SignalSource;
}

/** Publishes what the registry finds: as signals, and as a decision whenever a verdict changes. */
export class HealthReports {
  private state: ClusterState = "ClusterHealthy";
  private readonly source: SignalSource;
  private readonly groups: GroupWatch[];

  constructor(
    private readonly view: View,
    private readonly registry: Registry,
    signals: SignalRecorder,
  ) {
    this.source = signals.offer("cluster", { healthy: () => this.state !== "ClusterUnhealthy" });
    this.groups = registry.records.map((record) => this.watch(record, signals));
  }

  reportCluster(state: ClusterState): void {
    const { reporter, flags, inventory } = this.view;
    const routine = state === this.state;
    if (routine && !reporter.traces("cluster")) return;
    this.state = state;
    this.source.touch();
    const details = {
      nodes: inventory.nodes.length,
      unready: this.registry.unreadyNodes,
      okCount: flags["ok-total-unready-count"],
      maxPercent: flags["max-total-unready-percentage"],
    };
    reporter.report({ controller: "cluster", subject: "cluster", action: "health", reason: state, details, routine });
  }

  /** Call right after the registry's update. */
  recordGroups(): void {
    for (const watch of this.groups) {
      if (!watch.source.recorded) continue;
      watch.healthy = this.registry.isHealthy(watch.record);
      watch.status = this.registry.statusOf(watch.record);
      watch.source.touch();
    }
  }

  /** Call after the repairs, since a scale-up goes by what they leave. */
  reportGroups(): void {
    const { registry, view } = this;
    for (const watch of this.groups) {
      const { subject } = watch.record.group;
      const reason = registry.isHealthy(watch.record) ? "NodeGroupHealthy" : "NodeGroupUnhealthy";
      const routine = reason === watch.told;
      watch.told = reason;
      if (routine && !view.reporter.traces(subject)) continue;
      const details = registry.statusOf(watch.record);
      view.reporter.report({ controller: "cluster", subject, action: "health", reason, details, routine });
    }
  }

  private watch(record: GroupRecord, signals: SignalRecorder): GroupWatch {
    const source = signals.offer(record.group.subject, {
      ready: () => watch.status.ready,
      unready: () => watch.status.unready,
      notStarted: () => watch.status.notStarted,
      longNotStarted: () => watch.status.longNotStarted,
      deleted: () => watch.status.deleted,
      upcoming: () => watch.status.upcoming,
      healthy: () => watch.healthy,
      backoff: () => this.registry.backoffUntilMs(record.group) !== null,
    });
    const watch: GroupWatch = {
      record,
      told: "NodeGroupHealthy",
      healthy: true,
      status: this.registry.statusOf(record),
      source,
    };
    return watch;
  }
}
