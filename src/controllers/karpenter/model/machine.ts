import { INSTANCE_TYPE_LABEL, type Labels, labelValue, ZONE_LABEL } from "../../../model/labels.js";
import { CAPACITY_TYPE_LABEL, LABEL_ALIASES, NODE_POOL_LABEL } from "./labels.js";
import type { InstanceTypeSpec, NodePoolSpec, Offering } from "./spec.js";

/** The labels of a pool's node, but for its hostname. `chosen` are those that its claim took for custom requirements. */
export function nodeLabels(pool: NodePoolSpec, type: InstanceTypeSpec, offering: Offering, chosen: Labels): Labels {
  const labels: Labels = {
    ...type.labels,
    ...pool.template.labels,
    ...chosen,
    [INSTANCE_TYPE_LABEL]: type.name,
    [ZONE_LABEL]: offering.zone,
    [CAPACITY_TYPE_LABEL]: offering.capacityType,
    [NODE_POOL_LABEL]: pool.name,
  };
  const aliases = [...LABEL_ALIASES].flatMap(([alias, key]) => {
    const value = labelValue(labels, key);
    return value === undefined ? [] : [[alias, value]];
  });
  return { ...Object.fromEntries(aliases), ...labels };
}
