import type { WorldSpec } from "../../model/scenario.js";
import type { Node } from "../../state/node.js";
import { MachinePool, type CloudContext } from "./machine-pool.js";
import { NodeGroup } from "./node-group.js";

/** Every machine of the cluster, each in its pool. */
export class Cloud {
  /** By name, in the scenario's order. */
  readonly groups: ReadonlyMap<string, NodeGroup>;
  /** By subject. The node groups are among them. */
  readonly pools: ReadonlyMap<string | null, MachinePool>;
  private readonly unmanaged: MachinePool;

  constructor(
    private readonly scenario: WorldSpec,
    private readonly parts: Omit<CloudContext, "listedNames" | "usage">,
  ) {
    const context = { ...parts, listedNames: new Set(scenario.nodes.map(({ name }) => name)), usage: { machines: 0 } };
    this.groups = new Map(scenario.nodeGroups.map((spec) => [spec.name, new NodeGroup(spec, context)]));
    this.pools = new Map(
      scenario.machinePools.map(({ name, subject }) => [
        subject,
        this.groups.get(name) ?? new MachinePool(name, subject, context),
      ]),
    );
    this.unmanaged = new MachinePool("", null, context);
  }

  addInitialNodes(): void {
    for (const spec of this.scenario.nodes) this.poolOf(spec).adopt(spec);
    for (const group of this.groups.values()) group.fillToInitialSize();
  }

  poolOf({ pool }: Pick<Node, "pool">): MachinePool {
    return this.pools.get(pool) ?? this.unmanaged;
  }

  lose(node: Node): void {
    const pool = this.poolOf(node);
    const details = { pods: node.host.pods.length, replaced: pool.replaces?.(node) ?? false };
    this.parts.recorder.record({
      controller: "event",
      subject: `nodes.${node.name}`,
      action: "fault",
      reason: "NodeLost",
      details,
    });
    pool.lose(node);
  }
}
