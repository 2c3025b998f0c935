import { Phase, type Clock } from "../../engine/clock.js";
import { ScenarioProblem } from "../../model/diagnostics.js";
import type { ProvisioningFailureMode } from "../../model/events.js";
import { labelValue, ZONE_LABEL } from "../../model/labels.js";
import { LIMITS } from "../../model/limits.js";
import { DEFAULT_AGE_MS, type Machine, type NodeGroupSpec, type NodeSpec } from "../../model/nodes.js";
import type { Reporter } from "../../model/reporter.js";
import type { Series } from "../../model/series.js";
import type { Node } from "../../state/node.js";
import type { NodeLifecycle } from "./node-lifecycle.js";

/** A machine that the cloud has been asked for. */
export interface Instance {
  readonly name: string;
  readonly zone: string | null;
  /** The cloud reports that it could not be created. */
  readonly failed: boolean;
  node: Node | null;
  /** The delete call has been made. */
  deleting: boolean;
  stopBilling(): void;
}

/** What the node groups of one cloud share. */
export interface CloudServices {
  clock: Clock;
  nodes: NodeLifecycle;
  reporter: Reporter;
  /** The names of the nodes that the scenario lists. */
  listedNames: ReadonlySet<string>;
  /** Machines in all groups. */
  usage: { machines: number };
  /** Starts billing a machine, and returns the way to stop. */
  bill(group: string | null, price: Series | null): () => void;
}

/** The cloud's side of a node group: a target size, and machines that follow it after their delays. */
export class NodeGroup {
  readonly name: string;
  minSize: number;
  maxSize: number;
  target = 0;
  /** The instances that have no node yet. */
  readonly unregistered = new Set<Instance>();
  private readonly instancesByNode = new Map<Node, Instance>();
  private readonly zoneSizes: Map<string, number>;
  private readonly faults: { mode: ProvisioningFailureMode; untilMs: number }[] = [];
  private readonly targetListeners: (() => void)[] = [];
  private lastNumber = 0;

  constructor(
    readonly spec: NodeGroupSpec,
    private readonly cloud: CloudServices,
  ) {
    this.name = spec.name;
    this.minSize = spec.minSize;
    this.maxSize = spec.maxSize;
    this.zoneSizes = new Map(spec.zones.map((zone) => [zone, 0]));
  }

  onTargetChange(listener: () => void): void {
    this.targetListeners.push(listener);
  }

  /** Takes in a node that exists at 0s. */
  adopt(spec: NodeSpec): void {
    const zone = labelValue(spec.machine.labels, ZONE_LABEL) ?? this.emptiestZone();
    const instance = this.open(spec.name, zone, spec.pricePerHour, false);
    this.attach(instance, this.cloud.nodes.addInitial({ ...spec, machine: inZone(spec.machine, zone) }));
    this.moveTarget(1);
  }

  /** Adds the nodes that `size` asks for beyond those adopted. */
  fillToInitialSize(): void {
    const { name: group, machine, pricePerHour, size } = this.spec;
    this.checkLimit(size - this.target);
    while (this.target < size) {
      const rest = { annotations: {}, unschedulable: false, ready: true, ageMs: DEFAULT_AGE_MS };
      this.adopt({ name: this.nextName(), group, machine, pricePerHour, ...rest });
    }
  }

  failProvisioning(mode: ProvisioningFailureMode, forMs: number): void {
    this.faults.push({ mode, untilMs: this.cloud.clock.nowMs + forMs });
  }

  /** Returns the names of the new machines, or null when the cloud rejects the call. */
  increase(count: number): string[] | null {
    const fault = this.currentFault();
    if (fault === "rejected") return null;
    this.checkLimit(count);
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
      if (instance.node) this.cloud.clock.after(this.spec.deletionMs, Phase.Completion, () => this.close(instance));
      else this.close(instance);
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

  /** The machine vanishes. The target stays, so the cloud asks for another, unless it was being deleted anyway. */
  lose(node: Node): void {
    const instance = this.instancesByNode.get(node);
    if (!instance) return;
    const wanted = !instance.deleting;
    if (wanted) this.retire(instance);
    this.close(instance);
    if (wanted) this.request(this.nextName(), this.currentFault(), node.name);
  }

  private currentFault(): ProvisioningFailureMode | undefined {
    return this.faults.findLast(({ untilMs }) => untilMs > this.cloud.clock.nowMs)?.mode;
  }

  /** `rejected` fails only the autoscaler's call, so it does not stop a replacement. */
  private request(name: string, fault: ProvisioningFailureMode | undefined, replaces: string | null): void {
    const { clock, nodes, reporter } = this.cloud;
    const instance = this.open(name, this.emptiestZone(), this.spec.pricePerHour, fault === "stockout");
    this.unregistered.add(instance);
    if (fault === "stockout" || fault === "neverRegisters") return;
    const details = { group: this.name, requestedAtMs: clock.nowMs, replaces };
    clock.after(this.spec.provisionMs, Phase.Completion, () => {
      if (!this.unregistered.delete(instance)) return;
      const machine = inZone(this.spec.machine, instance.zone);
      const identity = { ...details, name, machine, annotations: {}, createdAtMs: clock.nowMs };
      const node = nodes.register(identity, fault === "neverReady" ? Infinity : this.spec.startupMs, () =>
        reporter.report({
          controller: "cloud",
          subject: `nodes.${name}`,
          action: "node-ready",
          reason: "NodeReady",
          details,
        }),
      );
      this.attach(instance, node);
    });
  }

  private open(name: string, zone: string | null, price: Series | null, failed: boolean): Instance {
    this.cloud.usage.machines++;
    this.countInZone(zone, 1);
    const stopBilling = failed ? () => undefined : this.cloud.bill(this.name, price);
    return { name, zone, failed, node: null, deleting: false, stopBilling };
  }

  private attach(instance: Instance, node: Node): void {
    instance.node = node;
    this.instancesByNode.set(node, instance);
  }

  private retire(instance: Instance): void {
    instance.deleting = true;
    this.countInZone(instance.zone, -1);
  }

  private close(instance: Instance): void {
    const { node } = instance;
    if (!(node ? this.instancesByNode.delete(node) : this.unregistered.delete(instance))) return;
    this.cloud.usage.machines--;
    instance.stopBilling();
    if (node) this.cloud.nodes.remove(node);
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

  private nextName(): string {
    for (;;) {
      const name = `${this.name}-${++this.lastNumber}`;
      if (!this.cloud.listedNames.has(name)) return name;
    }
  }

  private checkLimit(added: number): void {
    if (this.cloud.usage.machines + added <= LIMITS.nodes) return;
    throw new ScenarioProblem(
      `nodeGroups.${this.name}`,
      `node group "${this.name}" takes the run past the limit of ${LIMITS.nodes} nodes. Lower its size or maxSize.`,
    );
  }
}

export function inZone(machine: Machine, zone: string | null): Machine {
  return zone === null ? machine : { ...machine, labels: { ...machine.labels, [ZONE_LABEL]: zone } };
}
