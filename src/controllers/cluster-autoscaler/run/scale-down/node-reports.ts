import type { SignalRecorder } from "../../../../engine/signal-recorder.js";
import type { Draft, Topic } from "../../../../model/recorder.js";
import { countByOwner } from "../../../../state/pod.js";
import type { ClusterDecision, UnremovableVerdict, Usage } from "../../model/decisions.js";
import type { Context } from "../context.js";
import { isManagedElsewhere, type TrackedNode } from "../tracked.js";
import { timerOf } from "./due-nodes.js";
import { offerNodeSignals, UnneededCounts, type NodeSignals } from "./node-signals.js";
import type { Planner } from "./planner.js";
import type { Removal } from "./removal-simulation.js";
import { isEmpty, thresholdOf } from "./utilization.js";

type KeepDraft = Draft<Extract<ClusterDecision, { action: "keep" }>>;

/** Reasons that go without saying, or that another decision has given already. */
const UNREMARKABLE = new Set<UnremovableVerdict["reason"]>([
  "NotAutoscaled",
  "NodeStarting",
  "DeletionInProgress",
  "CurrentlyBeingDeleted",
  "UnneededLimitReached",
  "ScaleDownDisabled",
  "NotUnneededLongEnough",
  "NotUnreadyLongEnough",
]);

interface Watch extends NodeSignals {
  tracked: TrackedNode;

  /** As of the last loop. */
  keep: UnremovableVerdict | null;
  unneededSinceMs: number | null;
  pausedByCooldown: boolean;
  /** Its state is the last verdict that was recorded. */
  topic: Topic;
}

function dedupeKey(keep: UnremovableVerdict): string {
  return keep.reason === "BlockedByPod" ? `${keep.blockingReason} ${keep.owner}` : keep.reason;
}

/** As far as the node's signals show. */
function isSameVerdict(a: UnremovableVerdict | null, b: UnremovableVerdict | null): boolean {
  return a === b || (a?.reason === b?.reason && a?.reason !== "BlockedByPod");
}

/** Publishes what each loop finds of each node: as signals, and as a decision when the reason is new. */
export class NodeReports {
  /** By host id. */
  private readonly watches: (Watch | undefined)[] = [];
  private readonly traced = new Set<TrackedNode>();
  private readonly unneededCounts: UnneededCounts;

  constructor(
    private readonly context: Context,
    signals: SignalRecorder,
  ) {
    this.unneededCounts = new UnneededCounts(context.inventory.groups, signals);
    context.inventory.onArrivalOrDeparture((tracked) => {
      if (tracked.node.gone) return this.forget(tracked);
      if (isManagedElsewhere(tracked.node)) return;
      const topic = context.recorder.topic(tracked.subject);
      const { verdict, usage } = offerNodeSignals(tracked, signals);
      const watch = { tracked, topic, verdict, usage, keep: null, unneededSinceMs: null, pausedByCooldown: false };
      this.watches[tracked.host.id] = watch;
      if (topic.traced) this.traced.add(tracked);
    });
  }

  /** Call at the end of each loop. */
  publish({ unneeded, reviewed }: Pick<Planner, "unneeded" | "reviewed">): void {
    for (const removal of unneeded) {
      if (removal.tracked.unneededSinceMs === this.context.clock.nowMs) this.reportRemoval(removal, "unneeded");
    }
    for (const tracked of reviewed) {
      const watch = this.watchOf(tracked);
      if (watch) this.review(watch);
    }
    if (this.traced.size > 0) this.repeatResting(new Set(reviewed));
    this.unneededCounts.update(unneeded);
  }

  reportRemoval(removal: Removal, action: "unneeded" | "drain"): void {
    const { tracked, pods } = removal;
    this.context.recorder.record({
      controller: "cluster",
      subject: tracked.subject,
      action,
      reason: pods.length === 0 ? "NodeEmpty" : "NodeUnderutilized",
      details: Object.assign(this.usageOf(tracked), timerOf(removal), {
        pods: countByOwner(pods),
        ready: tracked.ready,
      }),
    });
  }

  private watchOf(tracked: TrackedNode): Watch | undefined {
    const watch = this.watches[tracked.host.id];
    return watch?.tracked === tracked ? watch : undefined;
  }

  /** A traced node that rests only repeats its verdict, or tracing would add decisions to the run. */
  private repeatResting(awake: ReadonlySet<TrackedNode>): void {
    for (const tracked of this.traced) {
      const watch = this.watchOf(tracked);
      if (watch?.keep && !awake.has(tracked)) this.record(watch, watch.keep, false);
    }
  }

  private review(watch: Watch): void {
    const { tracked } = watch;
    const { keep, unneededSinceMs, pausedByCooldown } = tracked;
    watch.usage.touch();
    const timerMoved = unneededSinceMs !== watch.unneededSinceMs;
    const changed = timerMoved || pausedByCooldown !== watch.pausedByCooldown || !isSameVerdict(keep, watch.keep);
    if (changed) watch.verdict.touch();
    if (timerMoved && unneededSinceMs !== null) watch.topic.enter(null);
    watch.keep = keep;
    watch.unneededSinceMs = unneededSinceMs;
    watch.pausedByCooldown = pausedByCooldown;
    if (!keep) return;
    const matters = (timerMoved && unneededSinceMs === null) || this.holdsBack(keep, tracked);
    const isNew = matters && !UNREMARKABLE.has(keep.reason) && dedupeKey(keep) !== watch.topic.state;
    if (isNew) watch.topic.enter(dedupeKey(keep));
    if (isNew || watch.topic.traced) this.record(watch, keep, isNew);
  }

  private record({ topic, tracked }: Watch, keep: UnremovableVerdict, isNew: boolean): void {
    topic.record(isNew, () => {
      const { reason, ...facts } = keep;
      const details = Object.assign(this.usageOf(tracked), facts);
      // Splitting a union into two fields hides from the compiler that they still belong together.
      return { controller: "cluster", subject: tracked.subject, action: "keep", reason, details } as KeepDraft;
    });
  }

  /** Whether the verdict keeps a node that could otherwise go. Only then is it worth a decision. */
  private holdsBack(keep: UnremovableVerdict, tracked: TrackedNode): boolean {
    if (keep.reason === "NotUnderutilized") return keep.onlyDaemonSets;
    if (keep.reason === "NodeGroupMinSizeReached")
      return tracked.unneededSinceMs !== null || isEmpty(tracked, this.context);
    return !(tracked.utilization > thresholdOf(tracked, this.context));
  }

  private usageOf(tracked: TrackedNode): Usage & { group: string | null } {
    const { utilization, fullestResource: resource, node } = tracked;
    const threshold = thresholdOf(tracked, this.context);
    return { group: node.group, utilization: Number.isFinite(utilization) ? utilization : null, resource, threshold };
  }

  private forget(tracked: TrackedNode): void {
    const watch = this.watchOf(tracked);
    if (!watch) return;
    this.watches[tracked.host.id] = undefined;
    this.traced.delete(tracked);
    watch.verdict.touch();
    watch.usage.touch();
  }
}
