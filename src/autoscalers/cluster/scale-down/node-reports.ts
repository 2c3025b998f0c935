import type { SignalRecorder } from "../../../engine/signal-recorder.js";
import type { ClusterDecision, Keep, Usage } from "../../../model/cluster/decisions.js";
import type { Draft } from "../../../model/reporter.js";
import { countByOwner } from "../../../state/pod.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
import { timerOf } from "./due-nodes.js";
import { offerNodeSignals, UnneededCounts, type NodeSignals } from "./node-signals.js";
import type { Planner } from "./planner.js";
import type { Removal } from "./removal-simulation.js";
import { isEmpty, thresholdOf } from "./utilization.js";

type KeepDraft = Draft<Extract<ClusterDecision, { action: "keep" }>>;

/** Reasons that go without saying, or that another decision has told already. */
const UNREMARKABLE = new Set<Keep["reason"]>([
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
  traced: boolean;
  /** As of the last loop. */
  keep: Keep | null;
  unneededSinceMs: number | null;
  pausedByCooldown: boolean;
  /** The last reason that made a decision. */
  told: string | null;
}

function gist(keep: Keep): string {
  return keep.reason === "BlockedByPod" ? `${keep.blockingReason} ${keep.owner}` : keep.reason;
}

/** As far as the node's signals show. */
function isSameVerdict(a: Keep | null, b: Keep | null): boolean {
  return a === b || (a?.reason === b?.reason && a?.reason !== "BlockedByPod");
}

/** Publishes what each loop finds of each node: as signals, and as a decision when the reason is news. */
export class NodeReports {
  private readonly watches = new Map<TrackedNode, Watch>();
  private readonly traced = new Set<TrackedNode>();
  private readonly unneededCounts: UnneededCounts;

  constructor(
    private readonly view: View,
    signals: SignalRecorder,
  ) {
    this.unneededCounts = new UnneededCounts(view.inventory.groups, signals);
    view.inventory.onArrivalOrDeparture((tracked) => {
      if (tracked.node.gone) return this.forget(tracked);
      const traced = view.reporter.traces(tracked.subject);
      const { verdict, usage } = offerNodeSignals(tracked, signals);
      const watch = {
        tracked,
        traced,
        verdict,
        usage,
        keep: null,
        unneededSinceMs: null,
        pausedByCooldown: false,
        told: null,
      };
      this.watches.set(tracked, watch);
      if (traced) this.traced.add(tracked);
    });
  }

  /** Call at the end of each loop. */
  publish({ unneeded, reviewed }: Pick<Planner, "unneeded" | "reviewed">): void {
    for (const removal of unneeded) {
      if (removal.tracked.unneededSinceMs === this.view.clock.nowMs) this.reportRemoval(removal, "unneeded");
    }
    for (const tracked of this.traced.size === 0 ? reviewed : new Set([...reviewed, ...this.traced])) {
      const watch = this.watches.get(tracked);
      if (watch) this.review(watch);
    }
    this.unneededCounts.update(unneeded);
  }

  reportRemoval(removal: Removal, action: "unneeded" | "drain"): void {
    const { tracked, pods } = removal;
    this.view.reporter.report({
      controller: "cluster",
      subject: tracked.subject,
      action,
      reason: pods.length === 0 ? "NodeEmpty" : "NodeUnderutilized",
      details: { ...this.usageOf(tracked), ...timerOf(removal), pods: countByOwner(pods), ready: tracked.ready },
    });
  }

  private review(watch: Watch): void {
    const { tracked } = watch;
    const { keep, unneededSinceMs, pausedByCooldown, subject } = tracked;
    watch.usage.touch();
    const timerMoved = unneededSinceMs !== watch.unneededSinceMs;
    const changed = timerMoved || pausedByCooldown !== watch.pausedByCooldown || !isSameVerdict(keep, watch.keep);
    if (changed) watch.verdict.touch();
    if (timerMoved && unneededSinceMs !== null) watch.told = null;
    watch.keep = keep;
    watch.unneededSinceMs = unneededSinceMs;
    watch.pausedByCooldown = pausedByCooldown;
    if (!keep) return;
    const remarkable = !UNREMARKABLE.has(keep.reason) && gist(keep) !== watch.told;
    const news = remarkable && ((timerMoved && unneededSinceMs === null) || this.holdsBack(keep, tracked));
    if (news) watch.told = gist(keep);
    if (!news && !watch.traced) return;
    const { reason, ...facts } = keep;
    const details = { ...this.usageOf(tracked), ...facts };
    // Splitting a union into two fields hides from the compiler that they still belong together.
    const draft = { controller: "cluster", subject, action: "keep", reason, details, routine: !news } as KeepDraft;
    this.view.reporter.report(draft);
  }

  /** That a well-used node stays is no news, whatever else would keep it; nor that a minimum size is in use. */
  private holdsBack(keep: Keep, tracked: TrackedNode): boolean {
    if (keep.reason === "NotUnderutilized") return keep.onlyDaemonSets;
    if (keep.reason === "NodeGroupMinSizeReached")
      return tracked.unneededSinceMs !== null || isEmpty(tracked, this.view);
    return !(tracked.utilization > thresholdOf(tracked, this.view));
  }

  private usageOf(tracked: TrackedNode): Usage & { group: string | null } {
    const { utilization, fullestResource: resource, node } = tracked;
    const threshold = thresholdOf(tracked, this.view);
    return { group: node.group, utilization: Number.isFinite(utilization) ? utilization : null, resource, threshold };
  }

  private forget(tracked: TrackedNode): void {
    const watch = this.watches.get(tracked);
    if (!watch) return;
    this.watches.delete(tracked);
    this.traced.delete(tracked);
    watch.verdict.touch();
    watch.usage.touch();
  }
}
