// Upstream: cluster-autoscaler/processors/nodeinfosprovider/mixed_nodeinfos_processor.go
import type { Machine } from "../../../../model/nodes.js";
import type { Host, HostKind } from "../../../../state/placement/host.js";
import { fixedRefusal } from "../../../../state/placement/node-filters.js";
import type { Placement } from "../../../../state/placement/placement.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { Refusal } from "../../../../state/placement/refusal.js";
import { Pod } from "../../../../state/pod.js";
import { inZone } from "../../../../world/cloud/node-group.js";
import type { Group, TrackedNode } from "../tracked.js";
import { lastingTaints } from "../taint-rules.js";
import type { Context } from "../context.js";

/** A node must have been ready for longer than this to stand for its group, so that its DaemonSet pods have arrived. */
const SETTLING_MS = 60_000;

/** What the autoscaler expects a new node of a group to be. */
export interface NodeTemplate {
  name: string;
  hostname: string;
  kind: HostKind;
  machine: Machine;
  /** The DaemonSet and mirror pods that it will start with. */
  pods: Pod[];
}

interface Copy {
  template: NodeTemplate;
  source: TrackedNode;
  sourceRevision: number;
  seenAtMs: number;
}

/** Adds one new node to the open trial. */
export function addTemplateHost(placement: Placement, { name, hostname, kind, machine, pods }: NodeTemplate): Host {
  const host = placement.addHost({ name, hostname, kind, allocatable: machine.allocatable });
  for (const pod of pods) placement.place(pod, host);
  return host;
}

/** Each group's template: a copy of one of its nodes, remembered after they are gone, else what the cloud declares. */
export class NodeTemplates {
  private readonly copies = new Map<Group, Copy>();
  private readonly declared = new Map<Group, NodeTemplate>();

  constructor(
    private readonly context: Context,
    private readonly daemonSets: readonly PodShape[],
  ) {}

  /** Call at the start of each loop, outside any trial. */
  refresh(): void {
    const { clock, flags, inventory } = this.context;
    for (const group of inventory.groups) {
      const copy = this.copies.get(group);
      const source =
        copy && this.canStandFor(copy.source) ? copy.source : group.nodes.find((each) => this.canStandFor(each));
      if (copy && source === copy.source && source.node.revision === copy.sourceRevision) copy.seenAtMs = clock.nowMs;
      else if (source) this.copies.set(group, this.copyOf(group, source));
      else if (copy && copy.seenAtMs + flags["node-info-cache-expire-time"] < clock.nowMs) this.copies.delete(group);
    }
  }

  of(group: Group): NodeTemplate {
    const known = this.copies.get(group)?.template ?? this.declared.get(group);
    if (known) return known;
    const { template: machine, zones } = group.cloud.spec;
    const template = this.build(group, inZone(machine, zones[0] ?? null), [], () => true);
    this.declared.set(group, template);
    return template;
  }

  private canStandFor({ node, ready, hardTaintedAtMs }: TrackedNode): boolean {
    const settled = node.conditionSinceMs + SETTLING_MS < this.context.clock.nowMs;
    return ready && settled && !node.gone && !node.cordoned && hardTaintedAtMs === null;
  }

  private copyOf(group: Group, source: TrackedNode): Copy {
    const { flags, clock } = this.context;
    const { machine, taints, revision, host } = source.node;
    const present = host.pods
      .filter(({ phase, shape }) => phase === "running" && shape.staysWithNode)
      .map(({ shape }) => shape)
      .filter(({ priority }) => priority >= flags["expendable-pods-priority-cutoff"]);
    const forced = ({ template }: PodShape): boolean =>
      flags["force-ds"] || (template.priorityClassName === "system-node-critical" && template.preempts);
    const template = this.build(group, { ...machine, taints }, present, forced);
    return { template, source, sourceRevision: revision, seenAtMs: clock.nowMs };
  }

  private build(
    group: Group,
    machine: Machine,
    present: PodShape[],
    adds: (daemonSet: PodShape) => boolean,
  ): NodeTemplate {
    const name = `template-node-for-${group.name}`;
    const kind = this.context.cluster.placement.kinds.find(
      machine.labels,
      lastingTaints(machine.taints, this.context.flags),
      false,
    );
    const host = { name, hostname: name, kind };
    const missing = this.daemonSets.filter(
      (shape) =>
        adds(shape) &&
        !present.some(({ owner }) => owner === shape.owner) &&
        fixedRefusal(shape, host) === Refusal.None,
    );
    const pods = [...present, ...missing].map((shape) => new Pod(-1, name, shape, 0));
    return { ...host, machine, pods };
  }
}
