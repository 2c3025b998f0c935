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
import { NomineeFilter } from "./nominees.js";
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
  /** When each nominee last moved to a node on which nothing had to be deleted. */
  private readonly movedAtMs = new WeakMap<Pod, number>();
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
    context.pods.volumes.onMissingClaimMade(() => this.retryAll());
    this.nominees = cluster.nominatedPods;
    this.unlimited = hasUnlimitedCapacity(scenario);
    this.picker = new NodePicker(cluster, scenario.scheduler, randomStream(scenario.seed, "scheduler"));
    this.reports = new PendingReports(cluster, recorder);
    this.preemptionContext = { placement: cluster.placement, budgetsOf: (pod) => evictions.budgetsOf(pod), random };
    this.markDirty = clock.reconciler(Phase.Scheduler, () => this.pass());
    cluster.onPodChange((pod, change) => this.podChanged(pod, change), ["created", "bound", "terminating", "gone"]);
    cluster.onNodeChange((node, change) => {
      this.nodesChanged ||= change !== "changed" || cluster.placement.topologies.readsTaints;
      this.noteChange(node);
    });
  }

  /** Undefined when the pod fits nowhere; null where capacity is unlimited. */
  chooseNode(pod: Pod): Node | null | undefined {
    if (pod.template.gated || (pod.shape.hasClaims && pod.shape.missingClaim)) return undefined;
    if (this.unlimited) return null;
    if (!this.picker.findFeasible(pod)) return undefined;
    return this.picker.pickFeasible(pod).node ?? undefined;
  }

  private podChanged(pod: Pod, change: PodChange): void {
    if (change === "created") {
      if (!pod.template.gated && this.queue.add(pod).stuck) this.reports.failed(pod);
      this.markDirty();
    } else if (change === "bound") {
      this.leaveQueue(pod);
      this.countBound(pod, 1);
      this.noteChange(null, pod);
      if (this.queue.awaitingBindings.size > 0) this.wakeBesideBinding(pod);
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
    if (this.nominees.delete(pod)) this.retryAll();
  }

  /** For a change that may help any pod: a nominee has given up its room, or a claim has been made. */
  private retryAll(): void {
    for (const line of this.queue.lines()) this.queue.wake(line);
    this.markDirty();
  }

  /** Pods that were waiting for this one must not lose their room to pods further down the queue. */
  private wakeBesideBinding(bound: Pod): void {
    const tallies = bound.shape.tallies.length > 0 ? new Set(bound.shape.tallies) : null;
    for (const line of this.queue.awaitingBindings) {
      if (line.oldest?.nominatedNode || (tallies && line.shape.rules.filtersByAny(tallies))) this.queue.wake(line);
    }
  }

  private noteChange(freed: Node | null, pod?: Pod): void {
    if (this.queue.isEmpty) return;
    if (freed) this.freedHosts.add(freed.host);
    if (pod) for (const tally of pod.shape.tallies) this.changedTallies.add(tally);
    this.markDirty();
  }

  private pass(): void {
    for (const line of this.queue.lines()) if (line.stuck && this.mayFitNow(line)) this.queue.wake(line);
    if (this.freedHosts.size > 0) this.freedHosts.clear();
    if (this.changedTallies.size > 0) this.changedTallies.clear();
    this.nodesChanged = false;
    if (!this.queue.isEmpty) this.serveQueue();
    this.reports.flush();
  }

  private serveQueue(): void {
    this.queue.serve((pod, line) => {
      const outcome = this.attempt(pod);
      if (outcome === "failed") this.queue.park(line, bindingCouldHelp(pod));
      // After a preemption the victims' owners act first, and then a new pass begins.
      return outcome !== "renominated";
    });
  }

  private attempt(pod: Pod): "bound" | "renominated" | "failed" {
    const node = this.chooseNode(pod);
    if (node !== undefined) {
      this.context.pods.bind(pod, node);
      return "bound";
    }
    if (this.preempt(pod)) return "renominated";
    this.reports.failed(pod);
    return "failed";
  }

  private mayFitNow({ shape, pinnedTo, oldest }: Line): boolean {
    if (oldest?.nominatedNode) return true;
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

  /** Returns whether it deleted any pod or changed the pod's nomination. */
  private preempt(pod: Pod): boolean {
    if (!pod.template.preempts || awaitsVictims(pod)) return false;
    const { cluster, clock } = this.context;
    const hosts = pod.pinnedNode ? [pod.pinnedNode.host] : cluster.placement.hosts;
    const plan = this.hasLowerPriority(pod.shape.priority)
      ? planPreemption(pod, hosts, new NomineeFilter(cluster, pod), this.preemptionContext)
      : null;
    if (!plan) return this.nominate(pod, null);
    if (pod.nominatedNode && plan.victims.every((victim) => victim.phase !== "running")) {
      // Upstream's back-off keeps nominees from chasing each other from node to node within one instant.
      if (plan.host.node === pod.nominatedNode || this.movedAtMs.get(pod) === clock.nowMs) return false;
      this.movedAtMs.set(pod, clock.nowMs);
    }
    this.carryOut(pod, plan);
    return true;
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

  /** Returns whether that changed anything. */
  private nominate(pod: Pod, node: Node | null): boolean {
    const former = pod.nominatedNode;
    if (node === former) return false;
    pod.nominatedNode = node;
    if (node) {
      this.queue.remove(pod);
      this.queue.add(pod);
      this.nominees.add(pod);
    } else {
      this.nominees.delete(pod);
    }
    if (former) this.retryAll();
    else this.markDirty();
    return true;
  }
}

/** A pod does not preempt again while preempted pods of lower priority are still leaving the node that it was given. */
function awaitsVictims({ nominatedNode, shape }: Pod): boolean {
  const leaving = (other: Pod): boolean => other.deletionCause === "preempted" && other.shape.priority < shape.priority;
  return nominatedNode !== null && nominatedNode.host.pods.some(leaving);
}

/** A binding can satisfy an affinity, even out a spread, or spoil a nominee's plan. */
function bindingCouldHelp(pod: Pod): boolean {
  const { needs, hardSpread } = pod.shape.rules;
  return needs.length + hardSpread.length > 0 || (pod.nominatedNode !== null && !awaitsVictims(pod));
}
