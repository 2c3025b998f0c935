import type { Entry } from "../../../input/build/context.js";
import type { InstanceTypeSpec } from "../model/spec.js";
import type { NodePoolInput } from "./schema.js";

/** What the pool's provider offers, for a scenario that lists no instance types. */
export function catalogueTypes({ place }: Entry<NodePoolInput>): readonly InstanceTypeSpec[] {
  place.error("a pool needs machines to choose from. List them under instanceTypes.");
  return [];
}
