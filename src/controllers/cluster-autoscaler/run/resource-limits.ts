import type { Machine } from "../../../model/nodes.js";
import { amountOf } from "../../../model/resources.js";
import type { Bounds, ClusterFlags } from "../model/flags.js";
import { gpusOfType } from "./gpus.js";

// Upstream: cluster-autoscaler/core/scaleup/resource/manager.go, core/scaledown/resource/limits.go

/** A bound on the whole cluster's cores, memory or GPUs of one type. A bound of 0 is none. */
export interface ResourceLimit extends Bounds {
  name: string;
  amountIn(machine: Machine): number;
}

export function resourceLimits(flags: ClusterFlags): ResourceLimit[] {
  const memory = flags["memory-total"];
  return [
    { name: "cpu", ...flags["cores-total"], amountIn: ({ capacity }) => Math.ceil(amountOf(capacity, "cpu") / 1000) },
    {
      name: "memory",
      min: memory.min * 2 ** 30,
      max: memory.max * 2 ** 30,
      amountIn: ({ capacity }) => amountOf(capacity, "memory"),
    },
    ...flags["gpu-total"].map(({ type, min, max }) => ({
      name: type,
      min,
      max,
      amountIn: (machine: Machine) => gpusOfType(machine, type),
    })),
  ];
}

/** How much of each limited resource may still be added, or removed. */
export class Allowance {
  private readonly entries: { limit: ResourceLimit; left: number }[];

  constructor(limits: readonly ResourceLimit[], leftOf: (limit: ResourceLimit) => number) {
    this.entries = limits.map((limit) => ({ limit, left: Math.max(0, leftOf(limit)) }));
  }

  /** The resources of which that many machines need more than is left. */
  exceededBy(machine: Machine, count: number): string[] {
    if (this.entries.length === 0) return [];
    return this.entries
      .filter(({ limit, left }) => limit.amountIn(machine) * count > left)
      .map(({ limit }) => limit.name)
      .sort();
  }

  /** The most machines that fit within it, and the resource that sets that number. */
  most(machine: Machine): { count: number; resource: string | null } {
    let most: { count: number; resource: string | null } = { count: Infinity, resource: null };
    for (const { limit, left } of this.entries) {
      const count = Math.floor(left / limit.amountIn(machine));
      if (count < most.count) most = { count, resource: limit.name };
    }
    return most;
  }

  spend(machine: Machine): void {
    for (const entry of this.entries) entry.left -= entry.limit.amountIn(machine);
  }
}
