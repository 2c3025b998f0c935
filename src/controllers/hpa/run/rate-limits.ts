// Upstream: kubernetes/pkg/controller/podautoscaler/horizontal.go (convertDesiredReplicasWithBehaviorRate)
import type { ScalingPolicy, ScalingRules } from "../../../model/hpa-behavior.js";
import type { RateLimit } from "../model/decisions.js";
import type { HpaSpec } from "../model/spec.js";

interface ScaleEvent {
  pods: number;
  atMs: number;
  stale: boolean;
}

type Allowance = Pick<RateLimit, "replicas" | "policy">;

/** Upstream reuses the slot of the last stale event. The others still count for a longer period of the other direction. */
function store(events: ScaleEvent[], pods: number, nowMs: number, { policies }: ScalingRules): void {
  const longestMs = policies.reduce((longest, { periodMs }) => Math.max(longest, periodMs), 0);
  for (const event of events) event.stale ||= nowMs - event.atMs >= longestMs;
  const slot = events.findLastIndex(({ stale }) => stale);
  events[slot === -1 ? events.length : slot] = { pods, atMs: nowMs, stale: false };
}

function podsInside(events: readonly ScaleEvent[], nowMs: number, periodMs: number): number {
  return events.reduce((sum, { pods, atMs }) => (nowMs - atMs < periodMs ? sum + pods : sum), 0);
}

function reachOf({ type, value }: ScalingPolicy, base: number, direction: 1 | -1): number {
  if (type === "Pods") return base + direction * value;
  return direction === 1 ? Math.ceil(base * (1 + value / 100)) : Math.trunc(base * (1 - value / 100));
}

function limitUp(wanted: number, { replicas, policy }: Allowance, maxReplicas: number): RateLimit | null {
  if (wanted <= Math.min(replicas, maxReplicas)) return null;
  if (replicas < maxReplicas) return { reason: "ScaleUpLimit", replicas, policy };
  return { reason: "TooManyReplicas", replicas: maxReplicas, policy: null };
}

function limitDown(wanted: number, { replicas, policy }: Allowance, minReplicas: number): RateLimit | null {
  if (wanted >= Math.max(replicas, minReplicas)) return null;
  if (replicas > minReplicas) return { reason: "ScaleDownLimit", replicas, policy };
  return { reason: "TooFewReplicas", replicas: minReplicas, policy: null };
}

/** How far an HPA may move the count, given how far it has moved it lately. */
export class RateLimits {
  private readonly added: ScaleEvent[] = [];
  private readonly removed: ScaleEvent[] = [];

  noteRescale(from: number, to: number, nowMs: number, behavior: HpaSpec["behavior"]): void {
    if (!behavior) return;
    if (to > from) store(this.added, to - from, nowMs, behavior.scaleUp);
    else store(this.removed, from - to, nowMs, behavior.scaleDown);
  }

  /** Null when `wanted` is allowed. `current` is within the bounds. */
  limit(wanted: number, current: number, nowMs: number, spec: HpaSpec): RateLimit | null {
    const { behavior, minReplicas, maxReplicas } = spec;
    if (wanted === current) return null;
    if (wanted > current) {
      if (!behavior) return limitUp(wanted, { replicas: Math.max(2 * current, 4), policy: "Default" }, maxReplicas);
      return limitUp(wanted, this.allowance(behavior.scaleUp, 1, current, nowMs), maxReplicas);
    }
    if (!behavior) return limitDown(wanted, { replicas: 0, policy: null }, minReplicas);
    return limitDown(wanted, this.allowance(behavior.scaleDown, -1, current, nowMs), minReplicas);
  }

  private allowance(rules: ScalingRules, direction: 1 | -1, current: number, nowMs: number): Allowance {
    if (rules.selectPolicy === "Disabled") return { replicas: current, policy: "Disabled" };
    const preference = rules.selectPolicy === "Max" ? 1 : -1;
    let chosen: ScalingPolicy | null = null;
    let step = 0;
    for (const policy of rules.policies) {
      const { periodMs } = policy;
      const base = current - podsInside(this.added, nowMs, periodMs) + podsInside(this.removed, nowMs, periodMs);
      const allowed = direction * (reachOf(policy, base, direction) - current);
      if (chosen !== null && preference * allowed <= preference * step) continue;
      chosen = policy;
      step = allowed;
    }
    return { replicas: current + direction * Math.max(0, step), policy: chosen };
  }
}
