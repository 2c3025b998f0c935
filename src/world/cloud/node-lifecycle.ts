import { Phase, type Clock } from "../../engine/clock.js";
import type { Machine, NodeSpec, NodeStartup } from "../../model/nodes.js";
import type { Recorder } from "../../model/recorder.js";
import type { Resources } from "../../model/resources.js";
import { tolerationMatches, type Taint } from "../../model/taints.js";
import { NOT_READY, taintOf, UNREACHABLE, withoutTaints } from "../../model/well-known.js";
import type { Cluster } from "../../state/cluster.js";
import type { Node, NodeIdentity } from "../../state/node.js";
import { countByOwner, type Pod } from "../../state/pod.js";
import type { PodLifecycle } from "../pods/pod-lifecycle.js";

const FAILURE_TAINTS = [taintOf(UNREACHABLE, "NoSchedule"), taintOf(UNREACHABLE, "NoExecute")];

interface Failure {
  sinceMs: number;
  untilMs: number;
  /** The times at which its pods are due to be checked. */
  checksAtMs: Set<number>;
}

/** The first toleration that matches decides; with none, the pod goes at once. */
function toleratedForMs(pod: Pod, taint: Taint): number {
  const toleration = pod.shape.tolerations.find((each) => tolerationMatches(each, taint));
  return toleration ? Math.max(0, toleration.forMs ?? Infinity) : 0;
}

function withoutDevices(machine: Machine): Machine {
  const builtIn = (amounts: Resources): Resources =>
    Object.fromEntries(Object.entries(amounts).filter(([name]) => !name.includes("/")));
  return { ...machine, allocatable: builtIn(machine.allocatable), capacity: builtIn(machine.capacity) };
}

/** Stands in for the kubelet and the node controller: nodes register, turn ready, fail, recover and vanish here. */
export class NodeLifecycle {
  private readonly failures = new Map<Node, Failure>();
  /** Nodes whose start-up time has not passed, or never will. */
  private readonly starting = new Set<Node>();

  constructor(
    private readonly clock: Clock,
    private readonly cluster: Cluster,
    private readonly pods: PodLifecycle,
    private readonly recorder: Recorder,
  ) {
    cluster.onPodChange(
      (pod) => {
        if (pod.node?.condition === "failed") this.watchToleration(pod, pod.node);
      },
      ["bound"],
    );
  }

  addInitial({ name, group, pool, machine, annotations, ageMs, ready, unschedulable }: NodeSpec): Node {
    const createdAtMs = 0 - ageMs;
    const node = this.cluster.addNode(
      { name, group, pool, machine, annotations, createdAtMs, requestedAtMs: null },
      { condition: "ready", conditionSinceMs: createdAtMs, taints: machine.taints, cordoned: unschedulable },
    );
    if (!ready) this.beginFailure(node, Infinity);
    return node;
  }

  /** A `startupMs` of Infinity is a node that never turns ready. */
  register(
    identity: NodeIdentity,
    { startupMs, startupTaints, devicePluginMs }: NodeStartup,
    onReady: () => void,
  ): Node {
    const { machine } = identity;
    const node = this.cluster.addNode(
      devicePluginMs > 0 ? { ...identity, machine: withoutDevices(machine) } : identity,
      {
        condition: "starting",
        conditionSinceMs: this.clock.nowMs,
        taints: [...machine.taints, ...startupTaints.map(({ taint }) => taint), taintOf(NOT_READY, "NoSchedule")],
        cordoned: false,
      },
    );
    this.starting.add(node);
    this.clock.after(startupMs, Phase.Completion, () => {
      if (!this.starting.delete(node) || this.failures.has(node)) return;
      this.settleCondition(node);
      onReady();
    });
    for (const { taint, forMs } of startupTaints) {
      const lift = (): void => this.cluster.updateNode(node, { taints: node.taints.filter((each) => each !== taint) });
      this.clock.after(startupMs + forMs, Phase.Completion, lift);
    }
    if (devicePluginMs > 0)
      this.clock.after(startupMs + devicePluginMs, Phase.Completion, () => this.cluster.addDevices(node, machine));
    return node;
  }

  fail(node: Node, forMs: number): void {
    const untilMs = this.clock.nowMs + forMs;
    this.recorder.record({
      controller: "event",
      subject: `nodes.${node.name}`,
      action: "fault",
      reason: "NodeFailed",
      details: { pods: node.host.pods.length, untilMs: untilMs === Infinity ? null : untilMs },
    });
    const ongoing = this.failures.get(node);
    if (ongoing) ongoing.untilMs = Math.max(ongoing.untilMs, untilMs);
    else this.beginFailure(node, untilMs);
    this.clock.at(untilMs, Phase.Scenario, () => this.recoverIfDue(node));
  }

  /** The node goes, and its pods with it. */
  remove(node: Node): void {
    this.failures.delete(node);
    this.starting.delete(node);
    for (const pod of [...node.host.pods]) this.pods.delete(pod, "node-gone");
    this.cluster.removeNode(node);
  }

  private beginFailure(node: Node, untilMs: number): void {
    const { nowMs } = this.clock;
    this.failures.set(node, { sinceMs: nowMs, untilMs, checksAtMs: new Set() });
    this.cluster.updateNode(node, {
      condition: "failed",
      conditionSinceMs: nowMs,
      taints: [...withoutTaints(node.taints, NOT_READY, UNREACHABLE), ...FAILURE_TAINTS],
    });
    for (const pod of [...node.host.pods]) {
      this.pods.refreshReadiness(pod);
      this.watchToleration(pod, node);
    }
  }

  private recoverIfDue(node: Node): void {
    if (this.failures.get(node)?.untilMs !== this.clock.nowMs) return;
    this.failures.delete(node);
    this.settleCondition(node);
    for (const pod of [...node.host.pods]) this.pods.refreshReadiness(pod);
    this.recorder.record({
      controller: "event",
      subject: `nodes.${node.name}`,
      action: "recover",
      reason: "NodeRecovered",
      details: { pods: node.host.pods.length },
    });
  }

  private settleCondition(node: Node): void {
    const taints = withoutTaints(node.taints, NOT_READY, UNREACHABLE);
    const starting = this.starting.has(node);
    this.cluster.updateNode(node, {
      condition: starting ? "starting" : "ready",
      conditionSinceMs: this.clock.nowMs,
      taints: starting ? [...taints, taintOf(NOT_READY, "NoSchedule")] : taints,
    });
  }

  private deletionDueMs(pod: Pod, failure: Failure): number {
    const fromMs = Math.max(failure.sinceMs, pod.boundAtMs ?? 0);
    return fromMs + toleratedForMs(pod, taintOf(UNREACHABLE, "NoExecute"));
  }

  private watchToleration(pod: Pod, node: Node): void {
    const failure = this.failures.get(node);
    if (!failure) return;
    const dueMs = this.deletionDueMs(pod, failure);
    if (failure.checksAtMs.has(dueMs)) return;
    failure.checksAtMs.add(dueMs);
    this.clock.at(dueMs, Phase.Completion, () => {
      failure.checksAtMs.delete(dueMs);
      if (this.failures.get(node) === failure) this.deleteIntolerantPods(node, failure);
    });
  }

  private deleteIntolerantPods(node: Node, failure: Failure): void {
    const { nowMs } = this.clock;
    const due = node.host.pods.filter(
      (pod) => pod.phase === "running" && !pod.template.mirror && this.deletionDueMs(pod, failure) <= nowMs,
    );
    if (due.length === 0) return;
    this.recorder.record({
      controller: "event",
      subject: `nodes.${node.name}`,
      action: "delete-pods",
      reason: "TolerationExpired",
      details: { pods: countByOwner(due), unreadyForMs: nowMs - failure.sinceMs },
    });
    for (const pod of due) this.pods.delete(pod, "node-failed");
  }
}
