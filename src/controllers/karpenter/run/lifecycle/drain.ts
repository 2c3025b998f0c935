// Upstream: karpenter/pkg/controllers/node/termination/terminator/

import { Phase } from "../../../../engine/clock.js";
import { groupedBy } from "../../../../engine/collections.js";
import { MINUTE_MS } from "../../../../model/duration.js";
import type { Topic } from "../../../../model/recorder.js";
import { type Pod, podId } from "../../../../state/pod.js";
import type { DisruptionBudget } from "../../../../world/eviction/disruption-budget.js";
import type { EvictedPods, TerminationCause } from "../../model/decisions.js";
import type { KarpenterContext } from "../context.js";
import { drainGroup, isDaemonPod, outlastsDrain, protectedUntilMs } from "../state/pod-traits.js";
import { inWholeSeconds, type NodeClaim } from "../state/state-node.js";

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 10_000;
const STUCK_TERMINATING_MS = MINUTE_MS;

export function describeEvicted(pods: readonly Pod[], nowMs: number): EvictedPods[] {
  const byOwner = groupedBy(
    pods.filter((pod) => !isDaemonPod(pod)),
    ({ owner }) => owner,
  );
  return [...byOwner].map(([{ subject, controllerKind, replicas }, own]) => ({
    subject,
    pods: own.length,
    controllerKind,
    replicas,
    ranMs: own.reduce((sumMs, { boundAtMs }) => sumMs + nowMs - Math.max(0, boundAtMs ?? nowMs), 0),
  }));
}

/** Empties one node, a group of pods at a time. */
export class Drain {
  private readonly queued = new Set<Pod>();
  private readonly deadlineMs: number;
  private readonly topic: Topic;

  constructor(
    private readonly context: KarpenterContext,
    private readonly claim: NodeClaim,
    private readonly cause: TerminationCause,
  ) {
    const { clock, recorder } = context.world;
    this.deadlineMs = inWholeSeconds(clock.nowMs) + (claim.origin.template.terminationGraceMs ?? Infinity);
    this.topic = recorder.topic(claim.subject);
  }

  /** Returns whether there was nothing to wait for. */
  step(): boolean {
    const { nowMs } = this.context.world.clock;
    const isStuck = ({ deletedAtMs, graceMs }: Pod): boolean =>
      deletedAtMs !== null && nowMs >= deletedAtMs + graceMs + STUCK_TERMINATING_MS;
    const awaited = this.claim.pods.filter((pod) => !outlastsDrain(pod) && !isStuck(pod));
    if (awaited.length === 0) return true;
    this.deleteForDeadline(awaited);
    const first = Math.min(...awaited.map(drainGroup));
    const due = awaited.filter((pod) => drainGroup(pod) === first && pod.phase === "running" && !this.queued.has(pod));
    const evictable = due.filter((pod) => nowMs >= protectedUntilMs(pod));
    for (const pod of evictable) this.queued.add(pod);
    if (evictable.length > 0) this.evict(evictable, FIRST_RETRY_MS);
    const held = due.find((pod) => !this.queued.has(pod));
    if (held) this.reportHeld(held, []);
    return false;
  }

  private deleteForDeadline(pods: readonly Pod[]): void {
    const { clock, pods: lifecycle } = this.context.world;
    const leftMs = this.deadlineMs - clock.nowMs;
    const due = pods.filter(({ phase, template }) => phase === "running" && leftMs <= template.terminationGraceMs);
    for (const pod of due) lifecycle.delete(pod, "evicted", Math.max(1000, inWholeSeconds(leftMs)));
    this.reportEvicted(due, true);
  }

  private evict(pods: readonly Pod[], retryMs: number): void {
    const { clock, evictions } = this.context.world;
    const running = pods.filter(({ phase }) => phase === "running");
    const refused = running.filter((pod) => !evictions.evict(pod, pod.template.terminationGraceMs));
    this.reportEvicted(
      running.filter((pod) => !refused.includes(pod)),
      false,
    );
    if (!refused[0]) return;
    this.reportHeld(refused[0], evictions.budgetsOf(refused[0]));
    clock.after(retryMs, Phase.Drain, () => this.evict(refused, Math.min(2 * retryMs, LONGEST_RETRY_MS)));
  }

  private reportEvicted(evicted: readonly Pod[], forced: boolean): void {
    if (evicted.every(isDaemonPod)) return;
    const { world, accounts, record } = this.context;
    const { pool, subject } = this.claim;
    const pods = describeEvicted(evicted, world.clock.nowMs);
    for (const each of pods) accounts.count(pool, "evictions", each.pods);
    record({
      subject,
      action: "evict",
      reason: "Evicted",
      details: { pool: pool.name, cause: this.cause, pods, forced },
    });
  }

  private reportHeld(pod: Pod, budgets: readonly DisruptionBudget[]): void {
    if (!this.topic.enter("held")) return;
    const { pool, subject } = this.claim;
    const deadlineMs = this.deadlineMs === Infinity ? null : this.deadlineMs;
    const details = {
      pod: podId(pod),
      owner: pod.owner.subject,
      pool: pool.name,
      budgets: budgets.map(({ spec }) => spec.id),
      deadlineMs,
    };
    this.context.record({ subject, action: "none", reason: "FailedDraining", details });
  }
}
