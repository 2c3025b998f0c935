// Upstream: karpenter/pkg/controllers/provisioning/scheduling/{nodeclaimtemplate,nodeclaim}.go

import { remembered } from "../../../../engine/collections.js";
import { selectorOf } from "../../../../model/labels.js";
import type { PodTemplate } from "../../../../model/pod-template.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { normalizedKey } from "../../model/labels.js";
import {
  combined,
  conflictingKey,
  poolRequirements,
  type Requirements,
  requirementsOf,
  signatureOf,
  ValueSet,
} from "../../model/requirements.js";
import type { InstanceTypeSpec, NodePoolSpec, Offering } from "../../model/spec.js";
import { offeringMeets, TypeList, valuesOfType } from "../../model/type-list.js";
import type { UnavailableOfferings } from "../cloud/unavailable-offerings.js";
import type { Amounts, ResourceIndex } from "../state/amounts.js";
import type { NodePool } from "../state/state-node.js";
import type { MinValues } from "./min-values.js";
import { toleratesAll } from "./topology-group.js";

/** A type with its offerings that suit a claim and are not known to be out of stock. */
export interface TypeOption {
  spec: InstanceTypeSpec;
  allocatable: Amounts;
  offerings: readonly Offering[];
  cheapest: number;
}

export interface TemplateContext {
  resources: ResourceIndex;
  unavailable: UnavailableOfferings;
  daemonSets: readonly PodShape[];
}

/**
 * One set of requirements that a claim can be narrowed to, with the types that meet it. Claims reach the same few sets
 * again and again, so each is made once and remembers where a pod's requirements lead from it.
 */
export class ClaimOptions {
  /** In stock or not. */
  readonly types: readonly InstanceTypeSpec[];
  readonly emptiedBy: string | null;
  /** The allocatable of each. */
  readonly sizes: readonly Amounts[];
  private readonly next = new Map<Requirements, ClaimOptions | string>();
  private stock = { revision: -1, types: [] as TypeOption[], largest: [] as Amounts };

  constructor(
    readonly template: NodeClaimTemplate,
    readonly requirements: Requirements,
    from?: readonly InstanceTypeSpec[],
  ) {
    ({ types: this.types, emptiedBy: this.emptiedBy } = template.typeList.meeting(requirements, from));
    this.sizes = this.types.map(({ allocatable }) => template.context.resources.amounts(allocatable));
  }

  /** Cheapest first. */
  get available(): readonly TypeOption[] {
    return this.inStock().types;
  }

  /** For each resource, the most that any of those has. */
  get largest(): Amounts {
    return this.inStock().largest;
  }

  /** The key on which they conflict, if they do. */
  narrowedBy(wanted: Requirements): ClaimOptions | string {
    let next = this.next.get(wanted);
    if (next === undefined) {
      const conflict = conflictingKey(this.requirements, wanted, this.template.typeList.isWellKnown);
      next = conflict ?? this.template.optionsFor(combined(this.requirements, wanted), this.types);
      this.next.set(wanted, next);
    }
    return next;
  }

  private inStock(): ClaimOptions["stock"] {
    const { unavailable, resources } = this.template.context;
    if (this.stock.revision === unavailable.revision) return this.stock;
    const types = this.types.flatMap((spec, index) => {
      const offerings = spec.offerings.filter(
        (each) => offeringMeets(each, this.requirements) && !unavailable.has(spec.name, each),
      );
      const cheapest = Math.min(...offerings.map(({ pricePerHour }) => pricePerHour));
      return offerings.length > 0 ? { spec, allocatable: this.sizes[index]!, offerings, cheapest } : [];
    });
    types.sort((a, b) => a.cheapest - b.cheapest);
    const largest = resources.names.map((_, index) =>
      Math.max(0, ...types.map(({ allocatable }) => allocatable[index]!)),
    );
    return (this.stock = { revision: unavailable.revision, types, largest });
  }
}

/** What a pod may ask of a node: one set for each of its required terms. */
export function alternativeRequirements({ nodeSelector, nodeAffinity: { required } }: PodTemplate): Requirements[] {
  const terms = required.length > 0 ? required.map(({ labels }) => labels) : [[]];
  return terms.map((labels) => requirementsOf([...selectorOf(nodeSelector), ...labels]));
}

/** A pool as it is now, ready to make claims from. */
export class NodeClaimTemplate {
  readonly spec: NodePoolSpec;
  readonly typeList: TypeList;
  readonly options: ClaimOptions;
  readonly minValues: MinValues;
  /** Those that would run on its nodes, whatever the type. */
  readonly daemonSets: readonly PodShape[];
  readonly daemonRequests: Amounts;
  private readonly allOptions = new Map<string, ClaimOptions>();
  private readonly domains = new Map<string, string[]>();

  constructor(
    readonly pool: NodePool,
    readonly context: TemplateContext,
  ) {
    const { template } = (this.spec = pool.spec);
    this.typeList = TypeList.of(this.spec);
    this.options = this.optionsFor(poolRequirements(this.spec));
    const minValues = template.requirements.flatMap(({ key, minValues }) =>
      minValues ? [[normalizedKey(key), minValues] as const] : [],
    );
    this.minValues = new Map(minValues.sort(([, a], [, b]) => a - b));
    const taints = template.taints.filter(({ effect }) => effect !== "PreferNoSchedule");
    this.daemonSets = context.daemonSets.filter(
      (shape) =>
        toleratesAll(shape.tolerations, taints) &&
        alternativeRequirements(shape.template).some((wanted) => this.allows(wanted)),
    );
    this.daemonRequests = context.resources.sum(this.daemonSets.map((shape) => context.resources.requestsOf(shape)));
  }

  optionsFor(requirements: Requirements, from?: readonly InstanceTypeSpec[]): ClaimOptions {
    return remembered(this.allOptions, signatureOf(requirements), () => new ClaimOptions(this, requirements, from));
  }

  /** Every value of a topology key that its nodes could have, in stock or not. */
  domainsOf(key: string): readonly string[] {
    let domains = this.domains.get(key);
    if (!domains) {
      const allowed = this.options.requirements.get(key) ?? ValueSet.ANY;
      const ofTypes = this.spec.instanceTypes.flatMap((type) => valuesOfType(type, key));
      domains = [...new Set([...ofTypes, ...allowed.values])].filter((value) => allowed.has(value));
      this.domains.set(key, domains);
    }
    return domains;
  }

  private allows(wanted: Requirements): boolean {
    return conflictingKey(this.options.requirements, wanted, this.typeList.isWellKnown) === undefined;
  }
}
