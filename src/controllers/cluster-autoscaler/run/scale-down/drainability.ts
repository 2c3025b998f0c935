import { remembered } from "../../../../engine/collections.js";
import { labelValue } from "../../../../model/labels.js";
import type { PodTemplate } from "../../../../model/pod-template.js";
import { ANNOTATIONS } from "../../../../model/well-known.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { podId, type Pod } from "../../../../state/pod.js";
import type { DisruptionBudget } from "../../../../world/eviction/disruption-budget.js";
import type { Blocker, BlockingReason } from "../../model/decisions.js";
import type { ClusterFlags } from "../../model/flags.js";
import type { Context } from "../context.js";
import { isLongTerminating } from "./utilization.js";

// Upstream: cluster-autoscaler/simulator/drainability/rules/

const REPLICA_SET_KINDS: readonly (string | null)[] = ["ReplicaSet", "ReplicationController"];
const KNOWN_KINDS = [...REPLICA_SET_KINDS, "Job", "StatefulSet"];

type Objection = Omit<Blocker, "pod" | "owner">;

/** How many more evictions a budget allows. */
export type BudgetLeft = (budget: DisruptionBudget) => number;

/** What can be told of a pod's eviction from its template and its owner's kind alone. */
interface Traits {
  /** The fewest replicas that its owner must have. */
  minReplicas: number;
  markedSafe: boolean;
  unreplicated: Objection | null;
  inKubeSystem: boolean;
  /** By its annotation, and by its local storage. */
  pinned: Objection[];
}

interface ShapeTraits extends Traits {
  /** No rule and no budget can ever keep such a pod. */
  unobjectionable: boolean;
}

function traitsOf(template: PodTemplate, controllerKind: string | null, flags: ClusterFlags): Traits {
  const knownKindsOnly = flags["skip-nodes-with-custom-controller-pods"];
  const replicated = knownKindsOnly ? KNOWN_KINDS.includes(controllerKind) : controllerKind !== null;
  const mark = labelValue(template.annotations, ANNOTATIONS.safeToEvict);
  const safeVolumes = labelValue(template.annotations, ANNOTATIONS.safeToEvictLocalVolumes)?.split(",") ?? [];
  const volumes = template.localVolumes.filter((name) => !safeVolumes.includes(name));
  const [volume] = volumes;
  const pinned: Objection[] = mark === "false" ? [{ blockingReason: "NotSafeToEvictAnnotation" }] : [];
  if (flags["skip-nodes-with-local-storage"] && volume !== undefined)
    pinned.push({ blockingReason: "LocalStorageRequested", volume, volumes });
  return {
    minReplicas: knownKindsOnly && REPLICA_SET_KINDS.includes(controllerKind) ? flags["min-replica-count"] : 0,
    markedSafe: mark === "true",
    unreplicated: replicated ? null : { blockingReason: "NotReplicated", controllerKind },
    inKubeSystem: flags["skip-nodes-with-system-pods"] && template.namespace === "kube-system",
    pinned,
  };
}

/** Why such pods keep their node whatever the state of the cluster. One in kube-system does unless it has a budget. */
export function standingReasons(
  template: PodTemplate,
  controllerKind: string | null,
  flags: ClusterFlags,
): BlockingReason[] {
  const { markedSafe, unreplicated, inKubeSystem, pinned } = traitsOf(template, controllerKind, flags);
  const reasons = [...pinned, ...(unreplicated ? [unreplicated] : [])].map(({ blockingReason }) => blockingReason);
  return markedSafe ? [] : [...reasons, ...(inKubeSystem ? (["UnmovableKubeSystemPod"] as const) : [])];
}

/** The rules for which pods a drain would have to move, and which forbid it. */
export class Drainability {
  private readonly traits: (ShapeTraits | undefined)[] = [];
  private readonly distinctTraits = new Map<string, ShapeTraits>();

  constructor(private readonly context: Context) {}

  /** Those of the pods that have to move, or the first that blocks the drain. */
  podsToMove(pods: readonly Pod[], budgetLeft: BudgetLeft): Pod[] | Blocker {
    const { nowMs } = this.context.clock;
    // A pass of its own, in which the pods' trips to memory overlap.
    const movers = pods.filter((pod) => !pod.shape.staysWithNode && !isLongTerminating(pod, nowMs));
    for (const pod of movers) {
      const objection = this.traitsOf(pod.shape).unobjectionable ? undefined : this.objectionsTo(pod, budgetLeft)[0];
      if (objection) return Object.assign({}, objection, { pod: podId(pod), owner: pod.owner.subject });
    }
    return movers;
  }

  private traitsOf(shape: PodShape): ShapeTraits {
    return (this.traits[shape.id] ??= this.sharedTraits(shape));
  }

  /** Most shapes have the same traits, and one object for them all stays in the processor's cache. */
  private sharedTraits(shape: PodShape): ShapeTraits {
    const { flags, evictions } = this.context;
    const own = traitsOf(shape.template, shape.owner.controllerKind, flags);
    const mayObject = own.minReplicas > 0 || own.unreplicated !== null || own.inKubeSystem || own.pinned.length > 0;
    const traits = { ...own, unobjectionable: !mayObject && evictions.budgetsOf({ shape }).length === 0 };
    return remembered(this.distinctTraits, traits, () => traits);
  }

  /** In upstream's order. It acts on the first. */
  objectionsTo(pod: Pod, budgetLeft: BudgetLeft): Objection[] {
    const { flags, clock, evictions } = this.context;
    const traits = this.traitsOf(pod.shape);
    const objections: Objection[] = [];
    if (traits.minReplicas > 0 && pod.owner.replicas < traits.minReplicas)
      objections.push({ blockingReason: "MinReplicasReached" });
    if (traits.markedSafe) return objections;
    if (traits.unreplicated) objections.push(traits.unreplicated);
    const budgets = evictions.budgetsOf(pod);
    if (traits.inKubeSystem && budgets.length === 0) {
      const movableAtMs = pod.createdAtMs + flags["blocking-system-pod-distruption-timeout"];
      if (movableAtMs < clock.nowMs) return objections;
      objections.push({ blockingReason: "UnmovableKubeSystemPod", movableAtMs });
    }
    for (const objection of traits.pinned) objections.push(objection);
    for (const budget of budgets) if (budgetLeft(budget) < 1) objections.push(spentBudget(budget));
    return objections;
  }
}

export function spentBudget(budget: DisruptionBudget): Objection {
  const { spec, healthy } = budget;
  return {
    blockingReason: "NotEnoughPdb",
    budget: { id: spec.id, allowed: budget.disruptionsAllowed(), healthy, desiredHealthy: budget.desiredHealthy() },
  };
}
