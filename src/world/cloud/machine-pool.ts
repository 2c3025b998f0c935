import { Phase, type Clock } from "../../engine/clock.js";
import { ScenarioProblem } from "../../model/diagnostics.js";
import type { ProvisioningFailureMode } from "../../model/events.js";
import { labelValue, ZONE_LABEL } from "../../model/labels.js";
import { LIMITS } from "../../model/limits.js";
import { nodeName, type NodeSpec, type NodeStartup } from "../../model/nodes.js";
import type { Recorder } from "../../model/recorder.js";
import type { Series } from "../../model/series.js";
import type { Node, NodeIdentity } from "../../state/node.js";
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

export interface Launch extends Pick<NodeIdentity, "name" | "machine" | "annotations"> {
  pricePerHour: Series | null;
  provisionMs: number;
  startup: NodeStartup;
  fault: ProvisioningFailureMode | undefined;
  /** The lost node whose place it takes. */
  replaces: string | null;
}

/** What the pools of one cloud share. */
export interface CloudContext {
  clock: Clock;
  nodes: NodeLifecycle;
  recorder: Recorder;
  /** The names of the nodes that the scenario lists. */
  listedNames: ReadonlySet<string>;
  /** Machines in all pools. */
  usage: { machines: number };
  /** Starts billing a machine to a pool's subject, and returns the way to stop. */
  bill(pool: string | null, price: Series | null): () => void;
}

/** Machines that are launched and terminated one at a time. The pool of the nodes that nothing manages has no subject. */
export class MachinePool {
  /** The instances that have no node yet. */
  readonly unregistered = new Set<Instance>();
  protected readonly instancesByNode = new Map<Node, Instance>();
  /** What its nodes give as their node group. */
  protected readonly group: string | null = null;
  private lastNumber = 0;

  constructor(
    readonly name: string,
    readonly subject: string | null,
    protected readonly cloud: CloudContext,
  ) {}

  nextName(): string {
    for (;;) {
      const name = nodeName(this.name, ++this.lastNumber);
      if (!this.cloud.listedNames.has(name)) return name;
    }
  }

  instanceOf(node: Node): Instance | undefined {
    return this.instancesByNode.get(node);
  }

  /** Takes in a node that exists at 0s. */
  adopt(spec: NodeSpec): void {
    this.attach(this.open(spec, false), this.cloud.nodes.addInitial(spec));
  }

  launch(launch: Launch): Instance {
    const { clock, nodes, recorder } = this.cloud;
    const { name, machine, annotations, fault, replaces } = launch;
    const instance = this.open(launch, fault === "stockout");
    this.unregistered.add(instance);
    if (fault === "stockout" || fault === "neverRegisters") return instance;
    const requestedAtMs = clock.nowMs;
    clock.after(launch.provisionMs, Phase.Completion, () => {
      if (instance.deleting || !this.unregistered.delete(instance)) return;
      const identity = {
        name,
        group: this.group,
        pool: this.subject,
        machine,
        annotations,
        requestedAtMs,
        createdAtMs: clock.nowMs,
      };
      const details = { group: this.name, requestedAtMs, replaces };
      const onReady = (): void =>
        recorder.record({
          controller: "cloud",
          subject: `nodes.${name}`,
          action: "node-ready",
          reason: "NodeReady",
          details,
        });
      const startup = fault === "neverReady" ? { ...launch.startup, startupMs: Infinity } : launch.startup;
      this.attach(instance, nodes.register(identity, startup, onReady));
    });
    return instance;
  }

  /** The machine is gone at once, with its node and its pods. */
  terminate(instance: Instance): void {
    const { node } = instance;
    if (!(node ? this.instancesByNode.delete(node) : this.unregistered.delete(instance))) return;
    this.cloud.usage.machines--;
    instance.stopBilling();
    if (node) this.cloud.nodes.remove(node);
  }

  /** Whether the cloud would ask for another machine if the node were lost. */
  replaces?(node: Node): boolean;

  lose(node: Node): void {
    const instance = this.instanceOf(node);
    if (instance) this.terminate(instance);
  }

  /** Call before asking for that many machines. */
  checkLimit(added: number, fix: string): void {
    if (this.cloud.usage.machines + added <= LIMITS.nodes) return;
    const noun = this.group === null ? "pool" : "node group";
    throw new ScenarioProblem(
      this.subject ?? "nodes",
      `${noun} "${this.name}" takes the run past the limit of ${LIMITS.nodes} nodes. ${fix}`,
    );
  }

  private open({ name, machine, pricePerHour }: NodeSpec | Launch, failed: boolean): Instance {
    this.cloud.usage.machines++;
    const stopBilling = failed ? () => undefined : this.cloud.bill(this.subject, pricePerHour);
    return {
      name,
      zone: labelValue(machine.labels, ZONE_LABEL) ?? null,
      failed,
      node: null,
      deleting: false,
      stopBilling,
    };
  }

  private attach(instance: Instance, node: Node): void {
    instance.node = node;
    this.instancesByNode.set(node, instance);
  }
}
