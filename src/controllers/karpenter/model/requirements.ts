// Upstream: karpenter/pkg/scheduling/{requirement,requirements}.go

import { type Labels, labelValue, selectorOf } from "../../../model/labels.js";
import { CAPACITY_TYPE_LABEL, NODE_POOL_LABEL, normalizedKey } from "./labels.js";
import type { NodePoolSpec, PoolRequirement } from "./spec.js";

const NO_VALUES: ReadonlySet<string> = new Set();

/** The values that one label may take: those listed or, as a `complement`, all others within the bounds. */
export class ValueSet {
  static readonly ANY = new ValueSet(NO_VALUES, true);

  constructor(
    readonly values: ReadonlySet<string>,
    readonly complement = false,
    readonly min = -Infinity,
    readonly max = Infinity,
  ) {}

  static of({ operator, values }: Pick<PoolRequirement, "operator" | "values">): ValueSet {
    const bound = Number(values[0]);
    switch (operator) {
      case "In":
      case "NotIn":
        return new ValueSet(new Set(values), operator === "NotIn");
      case "Exists":
      case "DoesNotExist":
        return new ValueSet(NO_VALUES, operator === "Exists");
      case "Gt":
      case "Gte":
        return new ValueSet(NO_VALUES, true, operator === "Gt" ? bound + 1 : bound);
      case "Lt":
      case "Lte":
        return new ValueSet(NO_VALUES, true, -Infinity, operator === "Lt" ? bound - 1 : bound);
    }
  }

  get isEmpty(): boolean {
    return !this.complement && this.values.size === 0;
  }

  /** It reads as `NotIn` or `DoesNotExist`, which a node without the label meets. */
  get allowsAbsence(): boolean {
    return this.complement ? this.values.size > 0 : this.values.size === 0;
  }

  has(value: string | undefined): boolean {
    if (value === undefined) return this.allowsAbsence;
    if (!this.complement) return this.values.has(value);
    if (this.values.has(value)) return false;
    if (this.min === -Infinity && this.max === Infinity) return true;
    return /^[+-]?\d+$/.test(value) && Number(value) >= this.min && Number(value) <= this.max;
  }

  intersect(other: ValueSet): ValueSet {
    if (!this.complement) return new ValueSet(new Set([...this.values].filter((value) => other.has(value))));
    if (!other.complement) return other.intersect(this);
    const range = new ValueSet(NO_VALUES, true, Math.max(this.min, other.min), Math.min(this.max, other.max));
    if (range.min > range.max) return new ValueSet(NO_VALUES);
    const excluded = [...this.values, ...other.values].filter((value) => range.has(value));
    return new ValueSet(new Set(excluded), true, range.min, range.max);
  }

  toString(): string {
    const list = `[${[...this.values].sort().join(", ")}]`;
    if (!this.complement) return this.isEmpty ? "DoesNotExist" : `In ${list}`;
    const parts = [
      ...(this.values.size > 0 ? [`NotIn ${list}`] : []),
      ...(this.min > -Infinity ? [`> ${this.min - 1}`] : []),
      ...(this.max < Infinity ? [`< ${this.max + 1}`] : []),
    ];
    return parts.join(" and ") || "Exists";
  }
}

/** By label. One that is left out may be anything. */
export type Requirements = ReadonlyMap<string, ValueSet>;

export function combined(...all: Iterable<readonly [string, ValueSet]>[]): Map<string, ValueSet> {
  const result = new Map<string, ValueSet>();
  for (const requirements of all) {
    for (const [key, values] of requirements) result.set(key, result.get(key)?.intersect(values) ?? values);
  }
  return result;
}

export function requirementsOf(stated: readonly Omit<PoolRequirement, "minValues">[]): Map<string, ValueSet> {
  return combined(stated.map((each) => [normalizedKey(each.key), ValueSet.of(each)] as const));
}

/** What every claim of the pool starts from: its requirements, its labels and its name. */
export function poolRequirements({ name, template }: NodePoolSpec): Requirements {
  return requirementsOf([...template.requirements, ...selectorOf({ ...template.labels, [NODE_POOL_LABEL]: name })]);
}

export function allowsSpot(requirements: Requirements): boolean {
  return requirements.get(CAPACITY_TYPE_LABEL)?.has("spot") ?? true;
}

export function signatureOf(requirements: Requirements): string {
  return [...requirements]
    .map(([key, values]) => `${key} ${values}`)
    .sort()
    .join("\n");
}

/** The first key whose requirement the labels do not meet. */
export function unmetKey(requirements: Requirements, labels: Labels): string | undefined {
  for (const [key, values] of requirements) if (!values.has(labelValue(labels, key))) return key;
  return undefined;
}

/** The first key on which a claim cannot meet what is `wanted`. It can meet a custom label only if it names it. */
export function conflictingKey(
  claim: Requirements,
  wanted: Requirements,
  isWellKnown: (key: string) => boolean,
): string | undefined {
  for (const [key, values] of wanted) {
    const own = claim.get(key);
    if (!own && !values.allowsAbsence && !isWellKnown(key)) return key;
    if (own?.intersect(values).isEmpty && !(own.allowsAbsence && values.allowsAbsence)) return key;
  }
  return undefined;
}
