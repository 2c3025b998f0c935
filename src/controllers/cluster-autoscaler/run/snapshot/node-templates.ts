import { hashedUniform } from "../../../../engine/random.js";
import type { Machine } from "../../../../model/nodes.js";
import type { Container, PodTemplate } from "../../../../model/pod-template.js";
import type { Host, HostKind } from "../../../../state/placement/host.js";
import { fixedRefusal } from "../../../../state/placement/node-filters.js";
import type { Placement } from "../../../../state/placement/placement.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { Refusal } from "../../../../state/placement/refusal.js";
import { Pod } from "../../../../state/pod.js";
import { inZone } from "../../../../world/cloud/node-group.js";
import type { Context } from "../context.js";
import { lastingTaints } from "../taint-rules.js";
import type { Group, TrackedNode } from "../tracked.js";

// Upstream: cluster-autoscaler/processors/nodeinfosprovider/mixed_nodeinfos_processor.go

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

/** Built only if a loop asks for it, which few do. */
interface Copy {
  template(): NodeTemplate;
  source: TrackedNode;
  sourceRevision: number;
}

/** Only a real pod gets its limits as requests. The autoscaler reads a DaemonSet's template as it was written. */
function asWritten(template: PodTemplate): PodTemplate {
  const unimplied = <Each extends Container>(container: Each): Each => {
    const stated = Object.entries(container.requests).filter(([name]) => !container.impliedRequests?.includes(name));
    return { ...container, requests: Object.fromEntries(stated) };
  };
  const { containers, initContainers } = template;
  return { ...template, containers: containers.map(unimplied), initContainers: initContainers.map(unimplied) };
}

/** Adds one new node to the open trial. */
export function addTemplateHost(placement: Placement, { name, hostname, kind, machine, pods }: NodeTemplate): Host {
  const host = placement.addHost({ name, hostname, kind, allocatable: machine.allocatable });
  for (const pod of pods) placement.place(pod, host);
  return host;
}

/** Each group's template: a copy of one of its nodes, remembered after they are gone, else what the cloud declares. */
export class NodeTemplates {
  /** By the index of a group. */
  private readonly samples: ({ copy: Copy; seenAtMs: number } | undefined)[] = [];
  /** By host id. */
  private readonly copies: (Copy | undefined)[] = [];
  private readonly declared = new Map<Group, NodeTemplate>();
  private readonly real = new Map<Group, NodeTemplate[]>();
  private readonly daemonSets: readonly PodShape[];
  private draws = 0;

  constructor(
    private readonly context: Context,
    daemonSets: readonly PodShape[],
    private readonly sampleKey: number,
  ) {
    const { placement } = context.cluster;
    this.daemonSets = daemonSets.map(({ owner, template }) => placement.shapeOf(owner, asWritten(template)));
  }

  /** Call at the start of each loop, outside any trial. */
  refresh(): void {
    const { clock, flags, inventory } = this.context;
    for (const group of inventory.groups) {
      const source = this.pickSample(group);
      const seenAtMs = this.samples[group.index]?.seenAtMs ?? Infinity;
      if (source) this.samples[group.index] = { copy: this.copyOf(group, source), seenAtMs: clock.nowMs };
      else if (seenAtMs + flags["node-info-cache-expire-time"] < clock.nowMs) this.samples[group.index] = undefined;
    }
  }

  /** Whether the group is judged by the remembered copy of a node that can no longer stand for it. */
  isRemembered(group: Group): boolean {
    return (this.samples[group.index]?.seenAtMs ?? Infinity) < this.context.clock.nowMs;
  }

  of(group: Group): NodeTemplate {
    const known = this.samples[group.index]?.copy.template() ?? this.declared.get(group);
    if (known) return known;
    const { template: machine, zones } = group.cloud.spec;
    const template = this.build(group, inZone(machine, zones[0] ?? null), [], () => true);
    this.declared.set(group, template);
    return template;
  }

  /** What the cloud would really deliver, in each zone of the group. Empty where the autoscaler cannot be wrong about it. */
  realNodesOf(group: Group): NodeTemplate[] {
    const { machine, template, zones } = group.cloud.spec;
    if (zones.length <= 1 && (template === machine || this.samples[group.index])) return [];
    const known =
      this.real.get(group) ??
      (zones.length > 0 ? zones : [null]).map((zone) => this.build(group, inZone(machine, zone), [], () => true));
    this.real.set(group, known);
    return known;
  }

  /** Upstream takes the first good node in the order of a Go map, which starts anywhere. */
  private pickSample({ nodes }: Group): TrackedNode | undefined {
    const start = Math.floor(hashedUniform(this.sampleKey, this.draws++) * nodes.length);
    for (let step = 0; step < nodes.length; step++) {
      const tracked = nodes[(start + step) % nodes.length];
      if (tracked && this.canStandFor(tracked)) return tracked;
    }
    return undefined;
  }

  private canStandFor({ node, ready, hardTaintedAtMs }: TrackedNode): boolean {
    const settled = node.conditionSinceMs + SETTLING_MS < this.context.clock.nowMs;
    return ready && settled && !node.gone && !node.cordoned && hardTaintedAtMs === null;
  }

  private copyOf(group: Group, source: TrackedNode): Copy {
    const { flags } = this.context;
    const { machine, taints, revision, host } = source.node;
    const known = this.copies[host.id];
    if (known?.source === source && known.sourceRevision === revision) return known;
    const present = host.pods
      .filter(({ phase, shape }) => phase === "running" && shape.staysWithNode)
      .map(({ shape }) => shape)
      .filter(({ priority }) => priority >= flags["expendable-pods-priority-cutoff"]);
    const forced = ({ template }: PodShape): boolean =>
      flags["force-ds"] || (template.priorityClassName === "system-node-critical" && template.preempts);
    let built: NodeTemplate | undefined;
    const template = (): NodeTemplate => (built ??= this.build(group, { ...machine, taints }, present, forced));
    const copy = { template, source, sourceRevision: revision };
    return (this.copies[host.id] = copy);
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
