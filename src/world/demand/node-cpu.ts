import { Phase, type Timer } from "../../engine/clock.js";
import type { Topic } from "../../model/recorder.js";
import { amountOf } from "../../model/resources.js";
import type { Cluster } from "../../state/cluster.js";
import type { Node } from "../../state/node.js";
import { CPU } from "../../state/placement/resource-columns.js";
import { podId, type Pod, type PodChange } from "../../state/pod.js";
import type { DemandContext } from "./context.js";
import { shareCpu, type CpuClaim } from "./cpu-sharing.js";
import type { CpuUse } from "./cpu-use.js";
import { ALL_SERVED, type CpuShares } from "./throttle-log.js";

/** An owner whose pods use cpu. */
export interface CpuUser {
  readonly cpu: CpuUse;
  throttle(shares: CpuShares): void;
}

interface Watch {
  subject: string;
  user: CpuUser;
  /** Until then, and unless one of them changes, none of its pods wants more than it requests. */
  reviewAtMs: number;
  isToReview: boolean;
  isAbove: boolean;
  topic: Topic;
}

interface Claim extends CpuClaim {
  pod: Pod;
  watch: Watch;
}

/** How many steps of a series are read ahead in one review. */
const REACH = 32;

/** Shares out the cpu of nodes whose pods want more than there is. Only a pod above its request can bring that about. */
export class NodeCpu {
  /** By subject. */
  private readonly watches = new Map<string, Watch>();
  private readonly watchesByShape: (Watch | undefined)[] = [];
  private toReview: Watch[] = [];
  private readonly aboveRequest = new Set<Watch>();
  /** A dump may hold nodes whose pods request more than they have. */
  private readonly overcommitted = new Set<Node>();
  private throttled = new Map<Watch, Map<Pod, number>>();
  private timer: Timer | null = null;
  private readonly markDirty: () => void;

  constructor(
    private readonly context: DemandContext,
    private readonly cluster: Cluster,
  ) {
    this.markDirty = context.clock.reconciler(Phase.Completion, () => this.reconcile());
  }

  watch(subject: string, user: CpuUser): void {
    this.watches.set(subject, {
      subject,
      user,
      reviewAtMs: Infinity,
      isToReview: false,
      isAbove: false,
      topic: this.context.recorder.topic(subject),
    });
  }

  get isWatching(): boolean {
    return this.watches.size > 0;
  }

  podChanged({ owner, node, shape }: Pod, change: PodChange): void {
    if (!node) return;
    if (change === "bound" && this.unrequested(node) < 0) this.overcommitted.add(node);
    const watch = (this.watchesByShape[shape.id] ??= this.watches.get(owner.subject));
    if (watch) this.reviewSoon(watch);
    else if (this.aboveRequest.size > 0) this.markDirty();
  }

  private reviewSoon(watch: Watch): void {
    if (!watch.isToReview) this.toReview.push(watch);
    watch.isToReview = true;
    this.markDirty();
  }

  private reconcile(): void {
    for (const watch of this.toReview) this.review(watch);
    this.toReview = [];
    if (this.aboveRequest.size + this.overcommitted.size + this.throttled.size > 0) this.share();
  }

  private review(watch: Watch): void {
    const { clock, steps } = this.context;
    const { cpu } = watch.user;
    cpu.pods.advanceTo(clock.nowMs);
    const withinUntilMs = cpu.withinRequestUntil(clock.nowMs, REACH);
    const isAbove = withinUntilMs === clock.nowMs;
    if (isAbove) this.aboveRequest.add(watch);
    else if (watch.isAbove) this.aboveRequest.delete(watch);
    watch.isAbove = isAbove;
    watch.isToReview = false;
    const atMs = isAbove ? cpu.nextChangeAfter(clock.nowMs) : withinUntilMs;
    if (atMs === watch.reviewAtMs) return;
    watch.reviewAtMs = atMs;
    steps.schedule(atMs, () => {
      if (watch.reviewAtMs === atMs) this.reviewSoon(watch);
      return Infinity;
    });
  }

  private unrequested({ host }: Node): number {
    const { columns } = this.cluster.placement;
    return columns.offered(host.id, CPU) - columns.taken(host.id, CPU);
  }

  /** The nodes that would be short if every pod used at least its request. */
  private crowdedNodes(nowMs: number): Set<Node> {
    const excess = new Map<Node, number>();
    for (const { user } of this.aboveRequest) {
      for (const pod of user.cpu.pods.living()) {
        const more = user.cpu.milliWanted(pod, nowMs) - pod.shape.cpu;
        if (pod.node && more > 0) excess.set(pod.node, (excess.get(pod.node) ?? 0) + more);
      }
    }
    for (const node of this.overcommitted)
      if (node.gone || this.unrequested(node) >= 0) this.overcommitted.delete(node);
    const crowded = new Set(this.overcommitted);
    for (const [node, more] of excess) if (more > this.unrequested(node)) crowded.add(node);
    return crowded;
  }

  private share(): void {
    const { clock } = this.context;
    const before = this.throttled;
    this.throttled = new Map();
    let nextMs = Infinity;
    for (const node of this.crowdedNodes(clock.nowMs)) {
      const claims = node.host.pods.flatMap((pod): Claim | [] => {
        const watch = this.watches.get(pod.owner.subject);
        return watch
          ? { pod, watch, wanted: watch.user.cpu.milliWanted(pod, clock.nowMs), requested: pod.shape.cpu }
          : [];
      });
      for (const { watch } of claims) nextMs = Math.min(nextMs, watch.user.cpu.nextChangeAfter(clock.nowMs));
      this.shareNode(node, claims);
    }
    this.timer?.cancel();
    this.timer = clock.at(nextMs, Phase.Scenario, this.markDirty);
    for (const [watch, shares] of this.throttled) watch.user.throttle(shares);
    for (const watch of before.keys()) {
      if (this.throttled.has(watch)) continue;
      watch.user.throttle(ALL_SERVED);
      watch.topic.enter(null);
    }
  }

  private shareNode(node: Node, claims: readonly Claim[]): void {
    const allocatable = amountOf(node.machine.allocatable, "cpu");
    const allWant = claims.reduce((sum, { wanted }) => sum + wanted, 0);
    if (allWant <= allocatable) return;
    for (const [{ pod, watch, wanted }, gets] of shareCpu(claims, allocatable)) {
      if (gets === wanted) continue;
      this.throttled.set(watch, (this.throttled.get(watch) ?? new Map<Pod, number>()).set(pod, gets / wanted));
      if (!watch.topic.enter("short")) continue;
      const cores = {
        allocatable: allocatable / 1000,
        allWant: allWant / 1000,
        wants: wanted / 1000,
        gets: gets / 1000,
      };
      const about = {
        controller: "workload",
        subject: watch.subject,
        action: "throttle",
        reason: "NodeOutOfCpu",
      } as const;
      this.context.recorder.record({ ...about, details: { node: node.name, pod: podId(pod), ...cores } });
    }
  }
}
