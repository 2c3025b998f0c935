// Upstream: karpenter/pkg/cloudprovider/types.go

import { INSTANCE_TYPE_LABEL, type Labels, labelValue, ZONE_LABEL } from "../../../model/labels.js";
import { CAPACITY_TYPE_LABEL, WELL_KNOWN_LABELS } from "./labels.js";
import { poolRequirements, type Requirements } from "./requirements.js";
import type { InstanceTypeSpec, NodePoolSpec, Offering } from "./spec.js";

const OFFERING_FIELDS: ReadonlyMap<string, "zone" | "capacityType"> = new Map([
  [ZONE_LABEL, "zone"],
  [CAPACITY_TYPE_LABEL, "capacityType"],
]);

export function offeringMeets({ zone, capacityType }: Offering, requirements: Requirements): boolean {
  return (
    (requirements.get(ZONE_LABEL)?.has(zone) ?? true) &&
    (requirements.get(CAPACITY_TYPE_LABEL)?.has(capacityType) ?? true)
  );
}

/** The values of a label that a node of the type can have. */
export function valuesOfType(type: InstanceTypeSpec, key: string): string[] {
  const field = OFFERING_FIELDS.get(key);
  if (field) return type.offerings.map((offering) => offering[field]);
  const value = key === INSTANCE_TYPE_LABEL ? type.name : labelValue(type.labels, key);
  return value === undefined ? [] : [value];
}

const LISTS_BY_TYPES = new WeakMap<readonly InstanceTypeSpec[], TypeList>();

/** A pool's instance types, and the labels that they decide. */
export class TypeList {
  private readonly keys = new Set([INSTANCE_TYPE_LABEL, ...OFFERING_FIELDS.keys()]);

  private constructor(readonly types: readonly InstanceTypeSpec[]) {
    for (const { labels } of types) for (const key in labels) this.keys.add(key);
  }

  static of({ instanceTypes }: NodePoolSpec): TypeList {
    const list = LISTS_BY_TYPES.get(instanceTypes) ?? new TypeList(instanceTypes);
    LISTS_BY_TYPES.set(instanceTypes, list);
    return list;
  }

  decides(key: string): boolean {
    return this.keys.has(key);
  }

  readonly isWellKnown = (key: string): boolean => this.keys.has(key) || WELL_KNOWN_LABELS.includes(key);

  /** Those that meet the requirements, in stock or not. Where none does, `emptiedBy` is the key that left none. */
  meeting(
    requirements: Requirements,
    from = this.types,
  ): { types: readonly InstanceTypeSpec[]; emptiedBy: string | null } {
    let types = from;
    for (const [key, values] of requirements) {
      if (!this.keys.has(key) || types.length === 0) continue;
      types = OFFERING_FIELDS.has(key)
        ? types.filter((type) => valuesOfType(type, key).some((value) => values.has(value)))
        : types.filter((type) => values.has(valuesOfType(type, key)[0]));
      if (types.length === 0) return { types, emptiedBy: key };
    }
    return { types, emptiedBy: null };
  }

  /** A claim takes an allowed value for each label that its type does not decide. */
  chosenLabels(requirements: Requirements): Labels {
    const chosen = [...requirements].flatMap(([key, values]) => {
      if (this.keys.has(key) || values.isEmpty) return [];
      if (!values.complement) return [[key, [...values.values][0]]];
      if (this.isWellKnown(key)) return [];
      let value = Math.min(Math.max(0, values.min), values.max);
      while (values.values.has(String(value))) value++;
      return [[key, String(value)]];
    });
    return Object.fromEntries(chosen);
  }
}

export function allowedTypes(pool: NodePoolSpec): readonly InstanceTypeSpec[] {
  return TypeList.of(pool).meeting(poolRequirements(pool)).types;
}
