import { ZONE_LABEL } from "../../../../model/labels.js";
import { amountOf } from "../../../../model/resources.js";
import type { Obstacle } from "../../model/decisions.js";
import { type Requirements, ValueSet } from "../../model/requirements.js";
import { valuesOfType } from "../../model/type-list.js";
import type { Amounts } from "../state/amounts.js";
import type { ClaimOptions, NodeClaimTemplate } from "./claim-options.js";

const MOST_VALUES_SHOWN = 8;

/** What a pool's types have for a label, spelt as a requirement. */
function offered({ types }: ClaimOptions, key: string): string {
  const values = [...new Set(types.flatMap((type) => valuesOfType(type, key)))].sort();
  const shown = values.length > MOST_VALUES_SHOWN ? [...values.slice(0, MOST_VALUES_SHOWN), "…"] : values;
  return values.length > 0 ? `In [${shown.join(", ")}]` : "DoesNotExist";
}

/** The requirement, of the pool or of the pod, that leaves no type. */
export function labelObstacle({ options, typeList }: NodeClaimTemplate, wanted: Requirements): Obstacle {
  const key = options.types.length > 0 ? typeList.meeting(wanted, options.types).emptiedBy : null;
  if (key !== null)
    return { cause: "requirement", key, wanted: String(wanted.get(key)), allowed: offered(options, key) };
  const { emptiedBy } = options;
  return {
    cause: "no-types",
    key: emptiedBy,
    allowed: emptiedBy === null ? "" : String(options.requirements.get(emptiedBy)),
  };
}

/** `outcome` is what the volume's term made of the claim: a conflicting key, or options without a type. */
export function volumeObstacle(
  before: ClaimOptions,
  term: Requirements,
  outcome: ClaimOptions | string | undefined,
): Obstacle {
  const key = (typeof outcome === "string" ? outcome : outcome?.emptiedBy) ?? ZONE_LABEL;
  const allowed = before.requirements.get(key)?.toString() ?? offered(before, key);
  return { cause: "volume", key, wanted: String(term.get(key) ?? ValueSet.ANY), allowed };
}

/** The resource that leaves no type, once those that are too small in the resources before it are gone. */
export function resourceObstacle({ types, template }: ClaimOptions, needs: Amounts): Obstacle {
  const { names } = template.context.resources;
  let left = types;
  let index = 0;
  for (; index < names.length - 1; index++) {
    const [name, needed] = [names[index]!, needs[index]!];
    const large = left.filter(({ allocatable }) => amountOf(allocatable, name) >= needed);
    if (large.length === 0) break;
    left = large;
  }
  const resource = names[index]!;
  const largest = Math.max(...left.map(({ allocatable }) => amountOf(allocatable, resource)));
  return { cause: "resources", resource, needed: needs[index]!, daemons: template.daemonRequests[index]!, largest };
}
