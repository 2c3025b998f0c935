import { Phase, type Clock } from "../../engine/clock.js";
import { randomStream } from "../../engine/random.js";
import type { Recorder } from "../../model/recorder.js";
import { hasUnlimitedCapacity, type Scenario } from "../../model/scenario.js";
import type { Cluster } from "../../state/cluster.js";
import type { Node } from "../../state/node.js";
import type { Host } from "../../state/placement/host.js";
import type { Tally } from "../../state/placement/topology.js";
import { countByOwner, podId, type Pod, type PodChange } from "../../state/pod.js";
import type { EvictionApi } from "../eviction/eviction-api.js";
import type { PodLifecycle } from "../pods/pod-lifecycle.js";
import { NodePicker } from "./node-picker.js";
import { PendingQueue, type Line } from "./pending-queue.js";
import { PendingReports } from "./pending-reports.js";
import { planPreemption, type Preemption, type PreemptionContext } from "./preemption.js";

export interface SchedulerContext {
  clock: Clock;
  cluster: Cluster;
  pods: PodLifecycle;
  evictions: EvictionApi;
  recorder: Recorder;
}

/** Binds pending pods, in no time and with no back-off. A pod that fitted nowhere waits for a change that could help. */
export class Scheduler {
  readonly reports: PendingReports;
  private readonly unlimited: boolean;
  private readonly queue = new PendingQueue();
  private readonly picker: NodePicker;
  private readonly preemptionContext: PreemptionContext;
  private readonly markDirty: () => void;
  private readonly nominees: Set<Pod>;
  private readonly boundByPriority = new Map<number, number>();
  /** Since the last pass: the hosts that may have gained room, the counts that have moved, and whether nodes have. */
  private readonly freedHosts = new Set<Host>();
  private readonly changedTallies = new Set<Tally>();
  private nodesChanged = false;

  constructor(
    scenario: Scenario,
    private readonly context: SchedulerContext,
  ) {
    const { clock, cluster, evictions, recorder } = context;
    const random = randomStream(scenario.seed, "preemption");
    this.nominees = cluster.nominatedPods;
    this.unlimited = hasUnlimitedCapacity(scenario);
    this.picker = new NodePicker(cluster, scenario.scheduler, randomStream(scenario.seed, "scheduler"));
    this.reports = new PendingReports(cluster, recorder);
    this.preemptionContext = { placement: cluster.placement, budgetsOf: (pod) => evictions.budgetsOf(pod), random };
    this.markDirty = clock.reconciler(Phase.Scheduler, () => this.pass());
    cluster.onPodChange((pod, change) => this.podChanged(pod, change));
    cluster.onNodeChange((node, change) => {
      this.nodesChanged ||= change !== "changed" || cluster.placement.topologies.readsTaints;
      this.noteChange(node);
    });
  }

  /** Undefined when the pod fits nowhere; null where capacity is unlimited. */
  chooseNode(pod: Pod): Node | null | undefined {
    if (pod.template.gated) return undefined;
    if (this.unlimited) return null;
    if (!this.besideNominees(pod, () => this.picker.findFeasible(pod))) return undefined;
    return this.picker.pickFeasible(pod)?.node ?? undefined;
  }

  private podChanged(pod: Pod, change: PodChange): void {
    if (change === "created") {
      if (!pod.template.gated && this.queue.add(pod).stuck) this.reports.failed(pod);
      this.markDirty();
    } else if (change === "bound") {
      this.leaveQueue(pod);
      this.countBound(pod, 1);
      this.noteChange(null, pod);
    } else if (change === "terminating") {
      this.noteChange(pod.boundAtMs === null ? pod.nominatedNode : null, pod);
      this.leaveQueue(pod);
    } else if (change === "gone" && pod.boundAtMs !== null) {
      this.countBound(pod, -1);
      this.noteChange(pod.node, pod);
    }
  }

  private countBound({ shape: { priority } }: Pod, change: number): void {
    const count = (this.boundByPriority.get(priority) ?? 0) + change;
    if (count > 0) this.boundByPriority.set(priority, count);
    else this.boundByPriority.delete(priority);
  }

  private leaveQueue(pod: Pod): void {
    this.queue.remove(pod);
    this.reports.left(pod);
    if (!this.nominees.delete(pod)) return;
    // The room that was kept for it is free for others, wherever it went itself.
    for (const line of this.queue.lines()) line.stuck = false;
    this.markDirty();
  }

  private noteChange(freed: Node | null, pod?: Pod): void {
    if (this.queue.isEmpty) return;
    if (freed) this.freedHosts.add(freed.host);
    if (pod) for (const tally of pod.shape.tallies) this.changedTallies.add(tally);
    this.markDirty();
  }

  private pass(): void {
    for (const line of this.queue.lines()) if (line.stuck && this.mayFitNow(line)) line.stuck = false;
    if (this.freedHosts.size > 0) this.freedHosts.clear();
    if (this.changedTallies.size > 0) this.changedTallies.clear();
    this.nodesChanged = false;
    if (!this.queue.isEmpty) this.serveQueue();
    this.reports.flush();
  }

  private serveQueue(): void {
    this.queue.serve((pod, line) => {
      const node = this.chooseNode(pod);
      if (node !== undefined) this.context.pods.bind(pod, node);
      // After a preemption the victims' owners act first, and then a new pass begins.
      else if (this.preempt(pod)) return false;
      else {
        line.stuck = true;
        this.reports.failed(pod);
      }
      return true;
    });
  }

  private mayFitNow({ shape, pinnedTo }: Line): boolean {
    if (shape.filteredByRules && (this.nodesChanged || shape.rules.filtersByAny(this.changedTallies))) return true;
    if (pinnedTo) return this.freedHosts.has(pinnedTo);
    if (this.freedHosts.size > 0 && this.hasLowerPriority(shape.priority)) return true;
    const { placement } = this.context.cluster;
    shape.refreshRules();
    for (const host of this.freedHosts) if (host.present && placement.fits(shape, host)) return true;
    return false;
  }

  private hasLowerPriority(priority: number): boolean {
    for (const bound of this.boundByPriority.keys()) if (bound < priority) return true;
    return false;
  }

  /** Runs `look` with the room that is kept for nominees of at least the pod's priority taken. */
  private besideNominees<Result>(pod: Pod, look: () => Result): Result {
    if (this.nominees.size === 0) return look();
    const { placement } = this.context.cluster;
    return placement.trial(() => {
      for (const nominee of this.nominees) {
        const node = nominee.nominatedNode;
        if (nominee === pod || nominee.shape.priority < pod.shape.priority || !node || node.gone) continue;
        placement.place(nominee, node.host);
      }
      return look();
    });
  }

  private preempt(pod: Pod): boolean {
    if (!pod.template.preempts || !this.hasLowerPriority(pod.shape.priority) || awaitsVictims(pod)) return false;
    const hosts = pod.pinnedNode ? [pod.pinnedNode.host] : this.context.cluster.placement.hosts;
    const plan = this.besideNominees(pod, () => planPreemption(pod, hosts, this.preemptionContext));
    if (plan) this.carryOut(pod, plan);
    else if (pod.nominatedNode) this.nominate(pod, null);
    return plan !== null;
  }

  private carryOut(pod: Pod, { host, victims }: Preemption): void {
    const { pods, recorder } = this.context;
    const running = victims.filter((victim) => victim.phase === "running");
    for (const other of [...this.nominees]) {
      if (other.nominatedNode === host.node && other.shape.priority < pod.shape.priority) this.nominate(other, null);
    }
    this.nominate(pod, host.node);
    for (const victim of running) pods.delete(victim, "preempted");
    if (running.length === 0) return;
    recorder.record({
      controller: "scheduler",
      subject: pod.owner.subject,
      action: "preempt",
      reason: "Preempted",
      details: { pod: podId(pod), node: host.name, victims: countByOwner(running) },
    });
  }

  private nominate(pod: Pod, node: Node | null): void {
    this.noteChange(pod.nominatedNode, pod);
    this.queue.remove(pod);
    pod.nominatedNode = node;
    this.queue.add(pod);
    if (node) this.nominees.add(pod);
    else this.nominees.delete(pod);
  }
}

/** A pod does not preempt again while pods of lower priority are still leaving the node that it was given. */
function awaitsVictims({ nominatedNode, shape }: Pod): boolean {
  const leaving = (other: Pod): boolean => other.phase === "terminating" && other.shape.priority < shape.priority;
  return nominatedNode !== null && nominatedNode.host.pods.some(leaving);
}
