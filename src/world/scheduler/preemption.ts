// Upstream: kubernetes/pkg/scheduler/framework/plugins/defaultpreemption/
import type { Host } from "../../state/placement/host.js";
import type { Placement } from "../../state/placement/placement.js";
import { Refusal } from "../../state/placement/refusal.js";
import type { Pod } from "../../state/pod.js";
import type { DisruptionBudget } from "../eviction/disruption-budget.js";
import type { NomineeFilter } from "./nominees.js";

/** The refusals that deleting other pods can cure. */
const CURABLE: readonly Refusal[] = [
  Refusal.Ports,
  Refusal.Resources,
  Refusal.Spread,
  Refusal.PodAntiAffinity,
  Refusal.ExistingAntiAffinity,
];
const MIN_CANDIDATES = 100;

export interface Preemption {
  host: Host;
  /** The most important first. */
  victims: Pod[];
  budgetViolations: number;
}

export interface PreemptionContext {
  placement: Placement;
  budgetsOf(pod: Pod): readonly DisruptionBudget[];
  /** In [0, 1): where in the list of nodes the search starts. */
  random(): number;
}

function byImportance(a: Pod, b: Pod): number {
  return b.shape.priority - a.shape.priority || (a.boundAtMs ?? Infinity) - (b.boundAtMs ?? Infinity) || 0;
}

/** Those of the pods, taken in order, whose deletion would overdraw a budget. */
function overdrawing(pods: readonly Pod[], view: PreemptionContext): Set<Pod> {
  const left = new Map<DisruptionBudget, number>();
  const overdraws = (budget: DisruptionBudget): boolean => {
    const allowed = (left.get(budget) ?? budget.disruptionsAllowed()) - 1;
    left.set(budget, allowed);
    return allowed < 0;
  };
  return new Set(pods.filter((pod) => view.budgetsOf(pod).filter(overdraws).length > 0));
}

/** Takes off all pods of lower priority, then puts back as many as leave room, the protected and important first. */
function victimsOn(host: Host, { shape }: Pod, filter: NomineeFilter, view: PreemptionContext): Preemption | null {
  const { placement } = view;
  const lower = host.pods.filter((pod) => pod.shape.priority < shape.priority).sort(byImportance);
  if (lower.length === 0) return null;
  return placement.trial(() => {
    for (const pod of lower) placement.unplace(pod, host);
    if (!filter.fitsNow(host)) return null;
    const guarded = overdrawing(lower, view);
    const victims = [...guarded, ...lower.filter((pod) => !guarded.has(pod))].filter((pod) => {
      placement.place(pod, host);
      if (filter.fitsNow(host)) return false;
      placement.unplace(pod, host);
      return true;
    });
    const budgetViolations = victims.filter((pod) => guarded.has(pod)).length;
    return { host, victims: victims.sort(byImportance), budgetViolations };
  });
}

/** Lower is better, compared item by item. */
function harm({ victims, budgetViolations }: Preemption): number[] {
  const [top] = victims;
  const priorities = victims.reduce((sum, pod) => sum + pod.shape.priority + 2 ** 31, 0);
  return [budgetViolations, top?.shape.priority ?? 0, priorities, victims.length, -(top?.boundAtMs ?? 0)];
}

function lessHarmful(a: Preemption, b: Preemption): Preemption {
  const bHarm = harm(b);
  const difference = harm(a)
    .map((value, index) => value - (bHarm[index] ?? 0))
    .find((value) => value !== 0);
  return (difference ?? 0) <= 0 ? a : b;
}

/** The node on which deleting pods of lower priority makes room for `pod` with the least harm. */
export function planPreemption(
  pod: Pod,
  hosts: readonly Host[],
  filter: NomineeFilter,
  view: PreemptionContext,
): Preemption | null {
  pod.shape.refreshRules();
  const possible = hosts.filter((host) => CURABLE.includes(filter.refusal(host)));
  const enough = Math.max(MIN_CANDIDATES, Math.floor(possible.length / 10));
  const start = possible.length > enough ? Math.floor(view.random() * possible.length) : 0;
  let best: Preemption | null = null;
  let found = 0;
  // The node that it has been given comes first, so that a tie leaves it there.
  const given = possible.filter(({ node }) => node === pod.nominatedNode);
  for (const host of new Set([...given, ...possible.slice(start), ...possible.slice(0, start)])) {
    const candidate = victimsOn(host, pod, filter, view);
    if (!candidate) continue;
    best = best ? lessHarmful(best, candidate) : candidate;
    if (++found >= enough && best.budgetViolations === 0) break;
  }
  return best;
}
