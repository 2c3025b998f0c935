import { Phase } from "../../engine/clock.js";
import type { ProvisioningFailureMode } from "../../model/events.js";
import { labelValue, ZONE_LABEL } from "../../model/labels.js";
import { DEFAULT_AGE_MS, type Machine, type NodeGroupSpec, type NodeSpec } from "../../model/nodes.js";
import type { Node } from "../../state/node.js";
import { MachinePool, type CloudContext, type Instance } from "./machine-pool.js";

const LOWER_THE_SIZE = "Lower its size or maxSize.";

/** The cloud's side of a node group: a target size, and machines that follow it after their delays. */
export class NodeGroup extends MachinePool {
  minSize: number;
  maxSize: number;
  target = 0;
  protected override readonly group: string;
  private readonly zoneSizes: Map<string, number>;
  private readonly faults: { mode: ProvisioningFailureMode; untilMs: number }[] = [];
  private readonly targetListeners: (() => void)[] = [];

  constructor(
    readonly spec: NodeGroupSpec,
    cloud: CloudContext,
  ) {
    super(spec.name, `nodeGroups.${spec.name}`, cloud);
    this.group = spec.name;
    this.minSize = spec.minSize;
    this.maxSize = spec.maxSize;
    this.zoneSizes = new Map(spec.zones.map((zone) => [zone, 0]));
  }

  onTargetChange(listener: () => void): void {
    this.targetListeners.push(listener);
  }

  override adopt(spec: NodeSpec): void {
    const zone = labelValue(spec.machine.labels, ZONE_LABEL) ?? this.emptiestZone();
    this.countInZone(zone, 1);
    super.adopt({ ...spec, machine: inZone(spec.machine, zone) });
    this.moveTarget(1);
  }

  /** Adds the nodes that `size` asks for beyond those adopted. */
  fillToInitialSize(): void {
    const { name: group, machine, pricePerHour, size } = this.spec;
    this.checkLimit(size - this.target, LOWER_THE_SIZE);
    while (this.target < size) {
      const rest = { annotations: {}, unschedulable: false, ready: true, ageMs: DEFAULT_AGE_MS };
      this.adopt({ name: this.nextName(), group, pool: this.subject, machine, pricePerHour, ...rest });
    }
  }

  failProvisioning(mode: ProvisioningFailureMode, forMs: number): void {
    this.faults.push({ mode, untilMs: this.cloud.clock.nowMs + forMs });
  }

  /** Returns the names of the new machines, or null when the cloud rejects the call. */
  increase(count: number): string[] | null {
    const fault = this.currentFault();
    if (fault === "rejected") return null;
    this.checkLimit(count, LOWER_THE_SIZE);
    const names = Array.from({ length: count }, () => this.nextName());
    for (const name of names) this.request(name, fault, null);
    this.moveTarget(count);
    return names;
  }

  isDeleting(node: Node): boolean {
    return this.instancesByNode.get(node)?.deleting ?? true;
  }

  /** Like real providers, it refuses at the minimum size. */
  deleteNodes(nodes: readonly Node[]): boolean {
    return this.deleteInstances(
      nodes.flatMap((node) => this.instancesByNode.get(node) ?? []),
      false,
    );
  }

  /** Lowers the target at once. Returns false when the group is at its minimum size and the call is not forced. */
  deleteInstances(instances: readonly Instance[], force: boolean): boolean {
    if (!force && this.target <= this.minSize) return false;
    for (const instance of instances) {
      if (instance.deleting) continue;
      this.retire(instance);
      this.moveTarget(-1);
      if (instance.node) this.cloud.clock.after(this.spec.deletionMs, Phase.Completion, () => this.terminate(instance));
      else this.terminate(instance);
    }
    return true;
  }

  allInstances(): Instance[] {
    return [...this.instancesByNode.values(), ...this.unregistered].filter((instance) => !instance.deleting);
  }

  /** Withdraws requests that have no node yet, newest first. */
  lowerTarget(target: number): void {
    const withdrawn = [...this.unregistered].reverse().slice(0, this.target - target);
    this.deleteInstances(withdrawn, true);
  }

  override replaces(node: Node): boolean {
    return !this.isDeleting(node);
  }

  /** The machine vanishes. The target stays, so the cloud asks for another, unless it was being deleted anyway. */
  override lose(node: Node): void {
    const instance = this.instancesByNode.get(node);
    if (!instance) return;
    const wanted = !instance.deleting;
    if (wanted) this.retire(instance);
    this.terminate(instance);
    if (wanted) this.request(this.nextName(), this.currentFault(), node.name);
  }

  private currentFault(): ProvisioningFailureMode | undefined {
    return this.faults.findLast(({ untilMs }) => untilMs > this.cloud.clock.nowMs)?.mode;
  }

  /** `rejected` fails only the autoscaler's call, so it does not stop a replacement. */
  private request(name: string, fault: ProvisioningFailureMode | undefined, replaces: string | null): void {
    const { machine, pricePerHour, provisionMs } = this.spec;
    const zone = this.emptiestZone();
    this.countInZone(zone, 1);
    this.launch({
      name,
      machine: inZone(machine, zone),
      annotations: {},
      pricePerHour,
      provisionMs,
      startup: this.spec,
      fault,
      replaces,
    });
  }

  private retire(instance: Instance): void {
    instance.deleting = true;
    this.countInZone(instance.zone, -1);
  }

  private moveTarget(change: number): void {
    this.target += change;
    for (const listener of this.targetListeners) listener();
  }

  private countInZone(zone: string | null, change: number): void {
    const size = zone === null ? undefined : this.zoneSizes.get(zone);
    if (zone !== null && size !== undefined) this.zoneSizes.set(zone, size + change);
  }

  private emptiestZone(): string | null {
    const fewest = Math.min(...this.zoneSizes.values());
    return this.spec.zones.find((zone) => this.zoneSizes.get(zone) === fewest) ?? null;
  }
}

export function inZone(machine: Machine, zone: string | null): Machine {
  return zone === null ? machine : { ...machine, labels: { ...machine.labels, [ZONE_LABEL]: zone } };
}
