import { inNamespace, SelectorIndex, withNamespace } from "../../model/label-index.js";
import type { PodTemplate } from "../../model/pod-template.js";
import type { PdbSpec } from "../../model/workloads.js";
import type { Cluster } from "../../state/cluster.js";
import type { Pod } from "../../state/pod.js";
import type { PodLifecycle } from "../pods/pod-lifecycle.js";
import { DisruptionBudget } from "./disruption-budget.js";

// Upstream: kubernetes/pkg/registry/core/pod/storage/eviction.go

const NO_BUDGETS: readonly DisruptionBudget[] = [];

/** The API server's eviction call, and the budgets that it guards. */
export class EvictionApi {
  readonly budgets: readonly DisruptionBudget[];
  private readonly index = new SelectorIndex<DisruptionBudget>();
  private readonly budgetsByShape: (readonly DisruptionBudget[] | undefined)[] = [];

  constructor(
    specs: readonly PdbSpec[],
    cluster: Cluster,
    private readonly pods: PodLifecycle,
  ) {
    this.budgets = specs.map((spec, index) => new DisruptionBudget(index, spec));
    for (const budget of this.budgets) this.index.add(budget, inNamespace(budget.spec.namespace, budget.spec.selector));
    if (specs.length === 0) return;
    cluster.onPodChange((pod, change) => {
      for (const budget of this.budgetsOf(pod)) budget.podChanged(pod, change);
    });
  }

  budgetsOf({ shape }: Pick<Pod, "shape">): readonly DisruptionBudget[] {
    return (this.budgetsByShape[shape.id] ??= this.matching(shape.template));
  }

  /** Returns false when a budget refuses. */
  evict(pod: Pod, graceMs: number): boolean {
    if (pod.phase === "running" && !this.budgetAllows(pod)) return false;
    if (pod.deletedAtMs === null) this.pods.delete(pod, "evicted", graceMs);
    return true;
  }

  private matching(template: PodTemplate): readonly DisruptionBudget[] {
    const budgets = this.index.selecting(withNamespace(template));
    return budgets.length > 0 ? budgets : NO_BUDGETS;
  }

  private budgetAllows(pod: Pod): boolean {
    const [budget, second] = this.budgetsOf(pod);
    if (!budget) return true;
    // The API server does not choose between two budgets, even if both would agree.
    if (second) return false;
    if (!pod.ready) {
      const desired = budget.desiredHealthy() ?? 0;
      if (budget.spec.alwaysEvictsUnhealthy || (desired > 0 && budget.healthy >= desired)) return true;
    }
    return budget.disruptionsAllowed() >= 1;
  }
}
