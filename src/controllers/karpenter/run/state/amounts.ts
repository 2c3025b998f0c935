import { amountOf, type Resources } from "../../../../model/resources.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import type { ResourceColumns } from "../../../../state/placement/resource-columns.js";

/** An amount for each of a run's resources, in the order of `ResourceIndex.names`. */
export type Amounts = number[];

/** The resources that any pod of the run requests: cpu, memory and pods, then the rest. */
export class ResourceIndex {
  readonly names: readonly string[];
  /** Where the placement keeps each. */
  readonly columns: readonly number[];

  constructor(columns: ResourceColumns) {
    this.names = [...new Set(columns.names)];
    this.columns = this.names.map((name) => columns.columnOf(name));
  }

  amounts(resources: Resources): Amounts {
    return this.names.map((name) => amountOf(resources, name));
  }

  resources(amounts: Amounts): Resources {
    return Object.fromEntries(this.names.flatMap((name, index) => (amounts[index] ? [[name, amounts[index]]] : [])));
  }

  requestsOf({ requests }: PodShape): Amounts {
    return this.amounts({ ...requests, pods: 1 });
  }

  sum(all: Iterable<Amounts>): Amounts {
    const total = this.amounts({});
    for (const amounts of all) addAmounts(total, amounts);
    return total;
  }
}

export function addAmounts(total: Amounts, amounts: Amounts, times = 1): void {
  for (let index = 0; index < total.length; index++) total[index]! += times * amounts[index]!;
}

/** Room that is overdrawn in any resource holds nothing. */
export function holds(room: Amounts, requests: Amounts): boolean {
  for (let index = 0; index < room.length; index++) if (requests[index]! > room[index]!) return false;
  return true;
}

/** The same for the sum of two. */
export function holdsBoth(room: Amounts, first: Amounts, second: Amounts): boolean {
  for (let index = 0; index < room.length; index++) if (first[index]! + second[index]! > room[index]!) return false;
  return true;
}
