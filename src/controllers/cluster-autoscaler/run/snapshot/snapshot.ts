import type { Host } from "../../../../state/placement/host.js";
import type { Pod } from "../../../../state/pod.js";
import type { Context } from "../context.js";
import type { Registry } from "../registry/registry.js";
import type { Group } from "../tracked.js";
import { addTemplateHost, type NodeTemplate, type NodeTemplates } from "./node-templates.js";

// Upstream: cluster-autoscaler/core/static_autoscaler.go (addUpcomingNodesToClusterSnapshot)

export function isExpendable({ shape }: Pick<Pod, "shape">, { flags }: Pick<Context, "flags">): boolean {
  return shape.priority < flags["expendable-pods-priority-cutoff"];
}

/** Turns the real cluster, inside a trial, into the autoscaler's picture of it. */
export class Snapshot {
  /** One entry for each node that this loop's snapshot expects. */
  readonly upcoming: NodeTemplate[] = [];
  private readonly expendablePods = new Map<Pod, Host>();
  /** The hosts that stood for each group's upcoming nodes in the last loop. */
  private readonly standIns = new Map<Group, Host[]>();

  constructor(
    private readonly context: Context,
    private readonly registry: Registry,
    private readonly templates: NodeTemplates,
  ) {
    context.cluster.onPodChange(
      (pod, change) => {
        if (!pod.node || !isExpendable(pod, context)) return;
        if (change === "bound") this.expendablePods.set(pod, pod.node.host);
        else if (change === "gone") this.expendablePods.delete(pod);
      },
      ["bound", "gone"],
    );
  }

  /** Takes off expendable pods, and puts a fresh template node in the place of each node that is on its way. */
  build(): void {
    const { registry } = this;
    const { placement } = this.context.cluster;
    for (const [pod, host] of this.expendablePods) placement.unplace(pod, host);
    this.upcoming.length = 0;
    for (const { group, upcoming } of registry.records) {
      if (upcoming > 0) this.addUpcoming(group, upcoming);
      else this.standIns.delete(group);
    }
    for (const { group, host } of registry.startingNodes) {
      if (group && registry.recordOf(group).upcoming > 0) placement.removeHost(host);
    }
  }

  /** Hints go by name, and only a remembered template keeps its name from one loop to the next. */
  private addUpcoming(group: Group, count: number): void {
    const template = this.templates.of(group);
    const hosts = Array.from({ length: count }, () => addTemplateHost(this.context.cluster.placement, template));
    const namesakes = this.templates.isRemembered(group) ? this.standIns.get(group) : undefined;
    namesakes?.forEach((former, index) => (former.successor = hosts[index] ?? null));
    this.standIns.set(group, hosts);
    for (let left = count; left > 0; left--) this.upcoming.push(template);
  }
}
