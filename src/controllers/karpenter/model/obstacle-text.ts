import { listed } from "../../../model/names.js";
import { bytes, counted, rounded } from "../../../model/numbers.js";
import { inUnits } from "../../../model/resources.js";
import type { Obstacle, PoolRefusal } from "./decisions.js";

/** `1.5 cpu`, `3Gi of memory`, `2 nvidia.com/gpu`. */
export function describeAmount(resource: string, amount: number): string {
  const isInBytes = resource === "memory" || resource === "ephemeral-storage" || resource.startsWith("hugepages-");
  return isInBytes ? `${bytes(amount)} of ${resource}` : `${rounded(inUnits(resource, amount), 3)} ${resource}`;
}

const RULES = { spread: "spread", "pod-affinity": "pod affinity", "pod-anti-affinity": "pod anti-affinity" };

/** Goes on from the pool's name. */
function describeObstacle(obstacle: Obstacle): string {
  switch (obstacle.cause) {
    case "no-types":
      return obstacle.key === null
        ? "has no type that meets all requirements together"
        : `allows no type, as none is left after ${obstacle.key} ${obstacle.allowed}`;
    case "taint":
      return `has the taint ${obstacle.key}${obstacle.value && `=${obstacle.value}`}:${obstacle.effect}, which they do not tolerate`;
    case "undefined-label":
      return `does not define the label ${obstacle.key}, and they need it ${obstacle.wanted}`;
    case "requirement":
      return `has ${obstacle.key} ${obstacle.allowed}, and they need it ${obstacle.wanted}`;
    case "volume":
      return `has ${obstacle.key} ${obstacle.allowed}, and their volume needs it ${obstacle.wanted}`;
    case "host-port":
      return `has host port ${obstacle.port} taken by a DaemonSet`;
    case "topology":
      return `has no ${obstacle.key} that their ${RULES[obstacle.rule]} allows`;
    case "limit": {
      const { resource, limit, used } = obstacle;
      return `has used ${describeAmount(resource, used)} of its limit of ${describeAmount(resource, limit)}, and no type that holds them fits in the rest`;
    }
    case "min-values":
      return `needs ${obstacle.needed} values of ${obstacle.key} for minValues, and the types that hold them have ${obstacle.found}`;
    case "resources": {
      const { resource, needed, daemons, largest } = obstacle;
      const overhead = daemons > 0 ? ` (${describeAmount(resource, daemons)} for DaemonSets)` : "";
      return `has no type with ${describeAmount(resource, needed)}${overhead}; the most is ${describeAmount(resource, largest)}`;
    }
    case "offering":
      return `has ${counted(obstacle.types, "type")} for them, ${obstacle.outOfStock ? "out of stock" : "not on offer in such a zone and capacity type"}`;
  }
}

export function describePoolRefusals(refusals: readonly PoolRefusal[], most = 4): string {
  const parts = refusals.map((refusal) => `${refusal.pool} ${describeObstacle(refusal)}`);
  return listed(parts, most, "; ") || "every pool is static, and makes no node for a pod";
}
