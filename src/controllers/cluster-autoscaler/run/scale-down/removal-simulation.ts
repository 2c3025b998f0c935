import { taintOf, TO_BE_DELETED } from "../../../../model/well-known.js";
import type { RefusalCount } from "../../../../model/world-decisions.js";
import type { Host } from "../../../../state/placement/host.js";
import type { Placement } from "../../../../state/placement/placement.js";
import { Hints, type HostFilter, type PodSearch } from "../../../../state/placement/pod-search.js";
import { countRefusals } from "../../../../state/placement/refusal-text.js";
import { podId, type Pod } from "../../../../state/pod.js";
import type { Context } from "../context.js";
import type { Group, TrackedNode } from "../tracked.js";
import type { BudgetLeft, Drainability } from "./drainability.js";

// Upstream: cluster-autoscaler/simulator/cluster.go

/** A node that the cluster can do without. */
export interface Removal {
  tracked: TrackedNode;
  group: Group;
  /** The pods that have to move; none for an empty node. */
  pods: readonly Pod[];
  /** It has more pods under one budget than that allows to go at once. */
  risky: boolean;
}

type Failure = NonNullable<TrackedNode["cachedFailure"]>;

/** In a trial: takes the host's pods off it, and taints it as a drain would. */
export function vacate(placement: Placement, host: Host): void {
  placement.evacuate(host);
  if (!placement.topologies.readsTaints) return;
  const { kind } = host;
  const taints = [...kind.taints, taintOf(TO_BE_DELETED, "NoSchedule")];
  placement.changeKind(host, placement.kinds.vary(kind, taints, kind.cordoned));
}

/** Plays out the removal of nodes, one after another, so that each sees the pods and budgets left by those before. */
export class RemovalSimulation {
  private readonly hints = new Hints();
  private readonly injectionHints = new Hints();
  /** By budget; NaN until it is first read in an update. */
  private readonly budgetsLeft: Float64Array;
  /** The nodes that are being deleted. */
  private closed: Host[] = [];
  /** By host id: the latest update in which it was closed, and in which it was a candidate. */
  private readonly closedIn: number[] = [];
  private readonly candidateIn: number[] = [];
  private update = 0;
  private source: Host | null = null;

  constructor(
    private readonly context: Context,
    private readonly search: PodSearch,
    private readonly drainability: Drainability,
  ) {
    this.budgetsLeft = new Float64Array(context.evictions.budgets.length);
  }

  /** Call at the start of each update, inside a trial. The pods are put wherever they fit, to keep their room. */
  begin(awaitedPods: readonly Pod[]): void {
    this.hints.nextUpdate();
    this.injectionHints.nextUpdate();
    this.budgetsLeft.fill(NaN);

    for (const pod of awaitedPods) if (!this.search.place(pod, this.injectionHints)) break;
  }

  /** Call before the first `remove`, with every node that may be tried. */
  consider(candidates: readonly TrackedNode[]): void {
    const { closedIn, candidateIn, context } = this;
    const update = ++this.update;
    while (closedIn.length < context.cluster.placement.hostsById.length) {
      closedIn.push(0);
      candidateIn.push(0);
    }
    this.closed = [];
    for (const { host, deletion } of context.inventory.irregular) if (deletion !== null) this.closed.push(host);
    for (const { id } of this.closed) closedIn[id] = update;
    for (const { host } of candidates) candidateIn[host.id] = update;
  }

  /** A success stays in the trial: the node is gone from it, and its pods are on others. */
  remove(tracked: TrackedNode, group: Group): Removal | Failure {
    const { clock, flags } = this.context;
    const recheckAtMs = clock.nowMs + flags["unremovable-node-recheck-timeout"];
    const pods = this.drainability.podsToMove(tracked.host.pods, this.budgetLeft);
    if (!Array.isArray(pods)) return Object.assign({ reason: "BlockedByPod" as const, recheckAtMs }, pods);
    return this.move(pods, tracked, recheckAtMs) ?? { tracked, group, pods, risky: this.chargeBudgets(pods) };
  }

  private readonly budgetLeft: BudgetLeft = (budget) => {
    const left = this.budgetsLeft[budget.index] ?? NaN;
    return Number.isNaN(left) ? (this.budgetsLeft[budget.index] = budget.disruptionsAllowed()) : left;
  };

  /** Never a node that is on its way in or out. */
  private readonly isDestination: HostFilter = (host) =>
    host !== this.source && host.node !== null && this.closedIn[host.id] !== this.update;

  private move(pods: readonly Pod[], tracked: TrackedNode, recheckAtMs: number): Failure | null {
    const { placement } = this.context.cluster;
    const source = tracked.host;
    this.source = source;
    placement.beginTrial();
    vacate(placement, source);
    // Read together, the hints' trips to memory overlap.
    const hinted = pods.map((pod) => this.hints.of(pod));
    let index = 0;
    for (const pod of pods) {
      // With a pod like it on every node, the one host left is the source.
      const shutOut = pod.shape.filteredByRules && pod.shape.rules.mostHostsAllowed() <= 1;
      const host = shutOut ? null : this.search.find(pod, this.hints, this.isDestination, hinted[index]);
      index++;
      if (host) {
        // A candidate must move on the pods that it is given.
        if (this.candidateIn[host.id] === this.update) placement.place(pod, host);
        else placement.reserve(pod, host);
        continue;
      }
      const refusals = this.refusalsOf(pod, tracked);
      placement.rollBack();
      return { reason: "NoPlaceToMovePods", recheckAtMs, pod: podId(pod), owner: pod.owner.subject, refusals };
    }
    placement.removeHost(source);
    placement.keepTrial();
    return null;
  }

  /** A failure that only repeats the last makes no new decision, so it is counted again only for whoever traces the node. */
  private refusalsOf(pod: Pod, { keep, subject, host }: TrackedNode): RefusalCount[] {
    const { cluster, recorder } = this.context;
    if (keep?.reason === "NoPlaceToMovePods" && keep.pod === podId(pod) && !recorder.traces(subject))
      return keep.refusals;
    return countRefusals(cluster.placement, pod.shape, [host, ...this.closed]);
  }

  /** Returns whether any budget is overdrawn. */
  private chargeBudgets(pods: readonly Pod[]): boolean {
    if (this.budgetsLeft.length === 0) return false;
    let overdrawn = false;
    for (const pod of pods) {
      for (const budget of this.context.evictions.budgetsOf(pod)) {
        const left = this.budgetLeft(budget) - 1;
        this.budgetsLeft[budget.index] = left;
        overdrawn ||= left < 0;
      }
    }
    return overdrawn;
  }
}
