// Upstream: karpenter/pkg/utils/pod/scheduling.go, pkg/utils/disruption/

import { parseDuration } from "../../../../model/duration.js";
import { labelValue } from "../../../../model/labels.js";
import { tolerates } from "../../../../model/taints.js";
import { ANNOTATIONS, DISRUPTED, taintOf } from "../../../../model/well-known.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import type { Pod } from "../../../../state/pod.js";
import type { DisruptionBudget } from "../../../../world/eviction/disruption-budget.js";
import type { EvictionApi } from "../../../../world/eviction/eviction-api.js";
import type { World } from "../../../../world/world.js";
import { inWholeSeconds } from "./state-node.js";

export const DISRUPTED_TAINT = taintOf(DISRUPTED, "NoSchedule");
const CRITICAL_CLASSES: readonly (string | null)[] = ["system-cluster-critical", "system-node-critical"];

/** What disruption asks of a pod that is the same for all of its shape. */
interface Traits {
  /** From its start; 0 without `do-not-disrupt`. */
  protectedForMs: number;
  /** A drain neither evicts it nor waits for it. */
  outlastsDrain: boolean;
  evictionCost: number;
}

const TRAITS = new WeakMap<PodShape, Traits>();

function traitsOf(shape: PodShape): Traits {
  const known = TRAITS.get(shape);
  if (known) return known;
  const { annotations, mirror } = shape.template;
  const protection = labelValue(annotations, ANNOTATIONS.doNotDisrupt) ?? "";
  const deletionCost = Number(labelValue(annotations, ANNOTATIONS.podDeletionCost)) || 0;
  const traits = {
    protectedForMs: protection === "true" ? Infinity : (!protection.includes("d") && parseDuration(protection)) || 0,
    outlastsDrain: mirror || tolerates(shape.tolerations, DISRUPTED_TAINT),
    evictionCost: Math.max(-10, Math.min(10, 1 + deletionCost / 2 ** 27 + shape.priority / 2 ** 25)),
  };
  TRAITS.set(shape, traits);
  return traits;
}

export function isDaemonPod({ owner }: Pod): boolean {
  return owner.controllerKind === "DaemonSet";
}

/** A terminating StatefulSet pod counts, because its successor is made only once it has gone. */
export function isMovable(pod: Pod): boolean {
  if (isDaemonPod(pod) || pod.template.mirror) return false;
  return pod.phase === "running" || pod.owner.controllerKind === "StatefulSet";
}

export function isProvisionable(pod: Pod): boolean {
  return (
    pod.phase === "pending" && !pod.nominatedNode && !isDaemonPod(pod) && !pod.template.mirror && !pod.template.gated
  );
}

/** Until when `do-not-disrupt` holds; -Infinity where it never did. */
export function protectedUntilMs({ shape, phase, boundAtMs }: Pod): number {
  const { protectedForMs } = traitsOf(shape);
  return phase === "running" && protectedForMs > 0 ? inWholeSeconds(boundAtMs ?? 0) + protectedForMs : -Infinity;
}

export function outlastsDrain({ shape }: Pod): boolean {
  return traitsOf(shape).outlastsDrain;
}

export function evictionCost({ shape }: Pod): number {
  return traitsOf(shape).evictionCost;
}

/** Ordinary pods go first, then those of DaemonSets, and then the critical ones in the same order. */
export function drainGroup(pod: Pod): number {
  return (CRITICAL_CLASSES.includes(pod.template.priorityClassName) ? 2 : 0) + (isDaemonPod(pod) ? 1 : 0);
}

/** Those that would be asked before it is evicted. */
export function guardingBudgets(pod: Pod, evictions: EvictionApi): readonly DisruptionBudget[] {
  return pod.phase === "running" && !outlastsDrain(pod) ? evictions.budgetsOf(pod) : [];
}

function neverAllows({ spec: { rule } }: DisruptionBudget): boolean {
  if (rule === null) return false;
  if ("minAvailable" in rule) return "percent" in rule.minAvailable && rule.minAvailable.percent === 100;
  return ("count" in rule.maxUnavailable ? rule.maxUnavailable.count : rule.maxUnavailable.percent) === 0;
}

/** Its budget can never allow an eviction while it is ready, or it has two. */
export function isHeldForGood(pod: Pod, evictions: EvictionApi): boolean {
  const budgets = guardingBudgets(pod, evictions);
  return budgets.length > 1 || budgets.some(neverAllows);
}

/** No room is bought for a pod that cannot leave. */
export function willMove(pod: Pod, { evictions, clock }: World): boolean {
  if (!isMovable(pod) || clock.nowMs < protectedUntilMs(pod)) return false;
  if (!isHeldForGood(pod, evictions)) return true;
  const [budget, second] = evictions.budgetsOf(pod);
  return !second && !pod.ready && budget!.spec.alwaysEvictsUnhealthy;
}
