import type { SignalRecorder, SignalSource } from "../../../../engine/signal-recorder.js";
import type { Topic } from "../../../../model/recorder.js";
import type { GroupStatus } from "../../model/decisions.js";
import type { Context } from "../context.js";
import type { GroupRecord, Registry } from "./registry.js";

type ClusterState = "ClusterHealthy" | "ClusterUnhealthy" | "NoReadyNodes";

interface GroupWatch {
  record: GroupRecord;
  topic: Topic;
  /** As of the registry's last update; kept only while they are recorded. */
  healthy: boolean;
  status: GroupStatus;
  source: SignalSource;
}

/** Publishes what the registry finds: as signals, and as a decision whenever a verdict changes. */
export class HealthReports {
  private readonly topic: Topic;
  private readonly source: SignalSource;
  private readonly groups: GroupWatch[];

  constructor(
    private readonly context: Context,
    private readonly registry: Registry,
    signals: SignalRecorder,
  ) {
    this.topic = context.recorder.topic("cluster", "ClusterHealthy");
    this.source = signals.offer("cluster", { healthy: () => this.topic.state !== "ClusterUnhealthy" });
    this.groups = registry.records.map((record) => this.watch(record, signals));
  }

  reportCluster(state: ClusterState): void {
    const { flags, inventory } = this.context;
    this.topic.recordOnce(state, () => {
      this.source.touch();
      const details = {
        nodes: inventory.nodes.length,
        unready: this.registry.unreadyNodes,
        okCount: flags["ok-total-unready-count"],
        maxPercent: flags["max-total-unready-percentage"],
      };
      return { controller: "cluster", subject: "cluster", action: "health", reason: state, details };
    });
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
    const { registry } = this;
    for (const { record, topic } of this.groups) {
      const { subject } = record.group;
      const reason = registry.isHealthy(record) ? "NodeGroupHealthy" : "NodeGroupUnhealthy";
      topic.recordOnce(reason, () => ({
        controller: "cluster",
        subject,
        action: "health",
        reason,
        details: registry.statusOf(record),
      }));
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
      topic: this.context.recorder.topic(record.group.subject, "NodeGroupHealthy"),
      healthy: true,
      status: this.registry.statusOf(record),
      source,
    };
    return watch;
  }
}
