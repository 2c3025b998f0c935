import type { Scenario } from "../../model/scenario.js";
import type { Node } from "../../state/node.js";
import { NodeGroup, type CloudServices } from "./node-group.js";

/** Every machine of the cluster: those of the node groups, and those that stand alone. */
export class Cloud {
  /** By name, in the scenario's order. */
  readonly groups: ReadonlyMap<string, NodeGroup>;
  private readonly services: CloudServices;
  private readonly loneBills = new Map<Node, () => void>();

  constructor(
    private readonly scenario: Pick<Scenario, "nodeGroups" | "nodes">,
    services: Omit<CloudServices, "listedNames" | "usage">,
  ) {
    const listedNames = new Set(scenario.nodes.map((node) => node.name));
    this.services = { ...services, listedNames, usage: { machines: 0 } };
    this.groups = new Map(scenario.nodeGroups.map((spec) => [spec.name, new NodeGroup(spec, this.services)]));
  }

  addInitialNodes(): void {
    const { nodes, usage, bill } = this.services;
    for (const spec of this.scenario.nodes) {
      const group = this.groupOf(spec);
      if (group) {
        group.adopt(spec);
        continue;
      }
      usage.machines++;
      this.loneBills.set(nodes.addInitial(spec), bill(null, spec.pricePerHour));
    }
    for (const group of this.groups.values()) group.fillToInitialSize();
  }

  groupOf({ group }: Pick<Node, "group">): NodeGroup | undefined {
    return group === null ? undefined : this.groups.get(group);
  }

  lose(node: Node): void {
    const group = this.groupOf(node);
    this.services.reporter.report({
      controller: "event",
      subject: `nodes.${node.name}`,
      action: "fault",
      reason: "NodeLost",
      details: { pods: node.host.pods.length, replaced: group?.isDeleting(node) === false },
    });
    if (group) return group.lose(node);
    this.services.usage.machines--;
    this.loneBills.get(node)?.();
    this.services.nodes.remove(node);
  }
}
