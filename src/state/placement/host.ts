import { remembered } from "../../engine/collections.js";
import { HOSTNAME_LABEL, type Labels } from "../../model/labels.js";
import type { Resources } from "../../model/resources.js";
import type { Taint } from "../../model/taints.js";
import { taintOf, UNSCHEDULABLE, withoutTaints } from "../../model/well-known.js";
import type { Node } from "../node.js";
import type { Pod } from "../pod.js";

/** What the node controller puts on a cordoned node. */
export const CORDON_TAINT = taintOf(UNSCHEDULABLE, "NoSchedule");

/** What alike nodes share, so that selectors and taints are checked once for all of them. */
export interface HostKind {
  readonly id: number;
  /** Without the hostname. */
  readonly labels: Labels;
  /** With the one that stands for a cordon. */
  readonly taints: readonly Taint[];
  readonly cordoned: boolean;
  /** The kinds with the same labels, by their taints and cordon. */
  readonly variants: Map<string, HostKind>;
}

export interface HostSpec {
  name: string;
  hostname: string;
  kind: HostKind;
  allocatable: Resources;
}

/** A place for pods: a real node, or one that exists only in a trial. */
export class Host {
  kind: HostKind;
  /** False once removed, for good or for the rest of a trial. */
  present = true;
  node: Node | null = null;
  pods: Pod[] = [];
  /** A bit for each of the placement's feeds that lists it as changed. */
  listedInFeeds = 0;
  terminatingPods = 0;
  /** For a host of a past trial: the one that has its name in the next, and so inherits its hints. */
  successor: Host | null = null;
  readonly name: string;
  readonly hostname: string;

  constructor(
    /** Dense, and given to another host after this one is gone. */
    readonly id: number,
    spec: HostSpec,
  ) {
    this.name = spec.name;
    this.hostname = spec.hostname;
    this.kind = spec.kind;
  }
}

export class HostKinds {
  /** Whether any has a PreferNoSchedule taint. */
  hasSoftTaints = false;
  count = 0;
  private readonly variantsByLabels = new Map<string, Map<string, HostKind>>();

  find(allLabels: Labels, taints: readonly Taint[], cordoned: boolean): HostKind {
    const entries = Object.entries(allLabels).filter(([key]) => key !== HOSTNAME_LABEL);
    entries.sort(([a], [b]) => (a < b ? -1 : 1));
    const variants = remembered(this.variantsByLabels, entries, () => new Map<string, HostKind>());
    return this.vary({ labels: Object.fromEntries(entries), variants }, taints, cordoned);
  }

  /** The kind with the same labels as `like`. */
  vary(like: Pick<HostKind, "labels" | "variants">, taints: readonly Taint[], cordoned: boolean): HostKind {
    const { labels, variants } = like;
    this.hasSoftTaints ||= taints.some(({ effect }) => effect === "PreferNoSchedule");
    return remembered(variants, [cordoned, taints], () => ({
      id: this.count++,
      labels,
      taints: cordoned ? [...withoutTaints(taints, UNSCHEDULABLE), CORDON_TAINT] : taints,
      cordoned,
      variants,
    }));
  }
}
