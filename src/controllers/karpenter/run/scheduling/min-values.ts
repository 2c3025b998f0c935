// Upstream: karpenter/pkg/cloudprovider/types.go

import type { InstanceTypeSpec } from "../../model/spec.js";
import { valuesOfType } from "../../model/type-list.js";
import type { TypeOption } from "./claim-options.js";

/** By label, how many distinct values a claim's types must show. */
export type MinValues = ReadonlyMap<string, number>;

export interface Shortfall {
  key: string;
  needed: number;
  found: number;
}

export function shortfalls(minValues: MinValues, types: readonly { spec: InstanceTypeSpec }[]): Shortfall[] {
  return [...minValues].flatMap(([key, needed]) => {
    const values = new Set<string>();
    for (const { spec } of types) {
      for (const value of valuesOfType(spec, key)) values.add(value);
      if (values.size >= needed) return [];
    }
    return { key, needed, found: values.size };
  });
}

/** The first `count` types, or as many more as `minValues` needs. */
export function firstMeeting(minValues: MinValues, types: readonly TypeOption[], count: number): TypeOption[] {
  let length = count;
  while (length < types.length && shortfalls(minValues, types.slice(0, length)).length > 0) length++;
  return types.slice(0, length);
}
