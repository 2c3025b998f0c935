// Upstream: karpenter/pkg/controllers/provisioning/scheduling/{preferences,volumetopology}.go

import { remembered } from "../../../../engine/collections.js";
import { HOSTNAME_LABEL } from "../../../../model/labels.js";
import type {
  Affinity,
  NodeSelectorTerm,
  PodAffinityTerm,
  PodTemplate,
  SpreadConstraint,
} from "../../../../model/pod-template.js";
import type { VolumeRule } from "../../../../model/storage.js";
import type { Toleration } from "../../../../model/taints.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import type { PreferenceKind } from "../../model/decisions.js";
import { combined, type Requirements, requirementsOf, signatureOf, type ValueSet } from "../../model/requirements.js";
import type { Amounts } from "../state/amounts.js";
import type { ClusterState } from "../state/cluster-state.js";
import { alternativeRequirements } from "./claim-options.js";
import type { Constraint } from "./topology-group.js";
import type { TopologyCounts } from "./topology.js";

export interface Relaxation {
  kind: PreferenceKind;
  key: string;
}

/** What a pod asks for at one step of its relaxation. */
export interface Demands {
  /** Without the hostname. `strict` leaves out its preferred term. */
  requirements: Requirements;
  strict: Requirements;
  hostname: ValueSet | undefined;
  tolerations: readonly Toleration[];
  constraints: readonly Constraint[];
  /** The preference that it gave up to get here. */
  dropped: Relaxation | null;
  /** By kind of node, whether its taints and labels will do. */
  admittedKinds: (boolean | undefined)[];
}

/** All that a pass needs of one shape of pod. */
export interface PodData {
  shape: PodShape;
  /** Shapes that request the same share the list. */
  requests: Amounts;
  /** The last step tolerates `PreferNoSchedule`, and is taken only if a pool has such a taint. */
  steps: readonly Demands[];
}

/** What can be given up, each list in the order in which it is. */
interface Relaxable {
  required: NodeSelectorTerm[];
  affinity: PodAffinityTerm[];
  antiAffinity: PodAffinityTerm[];
  preferred: NodeSelectorTerm[];
  spread: SpreadConstraint[];
}

const PREFER_NO_SCHEDULE: Toleration = {
  key: "",
  operator: "Exists",
  value: "",
  effect: "PreferNoSchedule",
  forMs: null,
};

function isSoft({ whenUnsatisfiable }: SpreadConstraint): boolean {
  return whenUnsatisfiable === "ScheduleAnyway";
}

function relaxable({ nodeAffinity, podAffinity, podAntiAffinity, spread }: PodTemplate, respects: boolean): Relaxable {
  const heaviestFirst = <Term>({ preferred }: Affinity<Term>): Term[] =>
    respects ? preferred.toSorted((a, b) => b.weight - a.weight).map(({ term }) => term) : [];
  return {
    required: [...nodeAffinity.required],
    affinity: heaviestFirst(podAffinity),
    antiAffinity: heaviestFirst(podAntiAffinity),
    preferred: heaviestFirst(nodeAffinity),
    spread: spread.filter((each) => respects || !isSoft(each)),
  };
}

/** Gives up one thing. Null is a required term that has an alternative; undefined means that nothing is left. */
function relax({ required, affinity, antiAffinity, preferred, spread }: Relaxable): Relaxation | null | undefined {
  if (required.length > 1) return required.shift() && null;
  if (affinity.length > 0) return { kind: "pod-affinity", key: affinity.shift()!.topologyKey };
  if (antiAffinity.length > 0) return { kind: "pod-anti-affinity", key: antiAffinity.shift()!.topologyKey };
  if (preferred.length > 0) return { kind: "node-affinity", key: preferred.shift()!.labels[0]?.key ?? "" };
  const index = spread.findIndex(isSoft);
  if (index < 0) return undefined;
  const { topologyKey } = spread[index]!;
  spread[index] = spread.at(-1)!;
  spread.pop();
  return { kind: "spread", key: topologyKey };
}

/** Works out each shape's data once. Equal requirements become one object, since caches go by identity. */
export class PodCatalog {
  private readonly byShape: (PodData | undefined)[] = [];
  private readonly sizes = new Map<string, Amounts>();
  private readonly requirements = new Map<string, Requirements>();
  private readonly volumeTerms = new WeakMap<VolumeRule, Requirements[]>();

  constructor(
    private readonly state: ClusterState,
    private readonly topology: TopologyCounts,
  ) {}

  dataOf(shape: PodShape): PodData {
    return (this.byShape[shape.id] ??= { shape, requests: this.requestsOf(shape), steps: this.stepsOf(shape) });
  }

  /** For each of its volumes, the alternatives. A local volume's hostname is left out: a new node never has it. */
  volumesOf({ volumeRules }: PodShape): Requirements[][] {
    return volumeRules.map((rule) => {
      const terms = this.volumeTerms.get(rule) ?? rule.terms.map(({ labels }) => this.shared(requirementsOf(labels)));
      this.volumeTerms.set(rule, terms);
      return terms;
    });
  }

  private requestsOf(shape: PodShape): Amounts {
    const requests = this.state.resources.requestsOf(shape);
    return remembered(this.sizes, requests, () => requests);
  }

  private stepsOf(shape: PodShape): Demands[] {
    const left = relaxable(shape.template, this.state.settings.preferencePolicy === "Respect");
    const steps: Demands[] = [];
    for (let dropped: Relaxation | null | undefined = null; dropped !== undefined; dropped = relax(left))
      steps.push(this.demands(shape, left, dropped));
    const tolerations = [...shape.tolerations, PREFER_NO_SCHEDULE];
    return [...steps, { ...this.demands(shape, left, { kind: "prefer-no-schedule", key: "" }), tolerations }];
  }

  private demands(shape: PodShape, left: Relaxable, dropped: Relaxation | null): Demands {
    const { template, tolerations } = shape;
    const anyOf = alternativeRequirements({ ...template, nodeAffinity: { required: left.required, preferred: [] } });
    const all = combined(anyOf[0]!, requirementsOf(left.preferred[0]?.labels ?? []));
    const filter = anyOf.map((each) => this.shared(each));
    const constraints = [
      ...left.spread.map((each) => this.topology.spread(shape, each, filter)),
      ...[...template.podAffinity.required, ...left.affinity].map((term) =>
        this.topology.affinity(shape, term, "pod-affinity"),
      ),
      ...[...template.podAntiAffinity.required, ...left.antiAffinity].map((term) =>
        this.topology.affinity(shape, term, "pod-anti-affinity"),
      ),
    ];
    const hostname = all.get(HOSTNAME_LABEL);
    return {
      requirements: this.shared(all),
      strict: filter[0]!,
      hostname,
      tolerations,
      constraints,
      dropped,
      admittedKinds: [],
    };
  }

  private shared(requirements: Requirements): Requirements {
    const rest = new Map([...requirements].filter(([key]) => key !== HOSTNAME_LABEL));
    return remembered(this.requirements, signatureOf(rest), () => rest);
  }
}
