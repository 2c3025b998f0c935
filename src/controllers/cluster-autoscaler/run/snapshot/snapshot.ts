// Upstream: cluster-autoscaler/core/static_autoscaler.go (addUpcomingNodesToClusterSnapshot)
import type { Host } from "../../../../state/placement/host.js";
import type { Pod } from "../../../../state/pod.js";
import type { Registry } from "../registry/registry.js";
import type { Context } from "../context.js";
import { addTemplateHost, type NodeTemplate, type NodeTemplates } from "./node-templates.js";

export function isExpendable({ shape }: Pick<Pod, "shape">, { flags }: Pick<Context, "flags">): boolean {
  return shape.priority < flags["expendable-pods-priority-cutoff"];
}

/** Turns the real cluster, inside a trial, into the autoscaler's picture of it. */
export class Snapshot {
  /** One entry for each node that this loop's snapshot expects. */
  readonly upcoming: NodeTemplate[] = [];
  private readonly expendablePods = new Map<Pod, Host>();

  constructor(
    private readonly context: Context,
    private readonly registry: Registry,
    private readonly templates: NodeTemplates,
  ) {
    context.cluster.onPodChange((pod, change) => {
      if (!pod.node || !isExpendable(pod, context)) return;
      if (change === "bound") this.expendablePods.set(pod, pod.node.host);
      else if (change === "gone") this.expendablePods.delete(pod);
    });
  }

  /** Takes off expendable pods, and puts a fresh template node in the place of each node that is on its way. */
  build(): void {
    const { registry } = this;
    const { placement } = this.context.cluster;
    for (const [pod, host] of this.expendablePods) placement.unplace(pod, host);
    this.upcoming.length = 0;
    for (const record of registry.records) {
      for (let left = record.upcoming; left > 0; left--) this.upcoming.push(this.templates.of(record.group));
    }
    for (const template of this.upcoming) addTemplateHost(placement, template);
    for (const { group, host } of registry.startingNodes) {
      if (group && registry.recordOf(group).upcoming > 0) placement.removeHost(host);
    }
  }
}
