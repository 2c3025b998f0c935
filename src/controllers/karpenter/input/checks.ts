// Upstream: karpenter/pkg/apis/v1/nodepool_validation.go, nodeclaim_validation.go, and the rules in the CRD
import { type Context, type Entry, refersTo } from "../../../input/build/context.js";
import type { Place } from "../../../input/place.js";
import { textAt } from "../../../input/tree/tree.js";
import { parseCron } from "../../../model/cron.js";
import { HOSTNAME_LABEL } from "../../../model/labels.js";
import { suggestion } from "../../../model/names.js";
import type { Scenario } from "../../../model/scenario.js";
import { CAPACITY_TYPE_LABEL, isReservedLabel, NODE_POOL_LABEL, normalizedKey } from "../model/labels.js";
import { allowsSpot, poolRequirements } from "../model/requirements.js";
import type { NodePoolSpec, PoolRequirement } from "../model/spec.js";
import { TypeList, valuesOfType } from "../model/type-list.js";
import type { NodePoolInput } from "./schema.js";

const MOST_REQUIREMENTS = 100;
const MOST_BUDGETS = 50;
const CAPACITY_TYPES = ["on-demand", "spot", "reserved"];

function checkKey(key: string, place: Place): void {
  if (key === HOSTNAME_LABEL || key === NODE_POOL_LABEL || isReservedLabel(key))
    place.error(`a pool may not use the label ${key}, which Karpenter keeps for itself. Remove it.`);
}

function checkRequirement({ key, operator, values, minValues }: PoolRequirement, place: Place): void {
  checkKey(key, place.at("key"));
  if (operator === "In" && values.length === 0) place.at("values").error("In needs at least one value.");
  if (/^[GL]te?$/.test(operator) && !(values.length === 1 && /^\d+$/.test(values[0] ?? "")))
    place.at("values").error(`${operator} needs one whole number, 0 or more, as its value.`);
  if (operator !== "In") return;
  if (minValues !== null && values.length > 0 && minValues > values.length)
    place.at("minValues").error(`${minValues} is more than the ${values.length} values. Lower it, or add values.`);
  if (key !== CAPACITY_TYPE_LABEL) return;
  values.forEach((value, index) => {
    if (value === "reserved")
      place.at("values", index).warn("reserved capacity is not simulated, so none is ever launched.");
    if (CAPACITY_TYPES.includes(value)) return;
    const message = `"${value}" is no capacity type. ${suggestion(value, CAPACITY_TYPES)}`;
    // Karpenter refuses the pool only if none of the values is one.
    if (values.some((each) => CAPACITY_TYPES.includes(each))) place.at("values", index).warn(message);
    else place.at("values", index).error(message);
  });
}

function checkTemplate({ template }: NodePoolSpec, place: Place): void {
  for (const key of Object.keys(template.labels)) checkKey(key, place.at("metadata", "labels", key));
  const requirements = place.at("spec", "requirements");
  if (template.requirements.length > MOST_REQUIREMENTS)
    requirements.error(`a pool may have at most ${MOST_REQUIREMENTS} requirements. Remove some.`);
  template.requirements.forEach((requirement, index) => checkRequirement(requirement, requirements.at(index)));
  const seen = new Set<string>();
  for (const list of ["taints", "startupTaints"] as const) {
    template[list].forEach(({ key, effect }, index) => {
      if (seen.has(`${key}:${effect}`))
        place.at("spec", list, index).error(`the pool already has a taint ${key}:${effect}. Remove one.`);
      seen.add(`${key}:${effect}`);
    });
  }
}

function checkBudgets({ disruption: { budgets = [] } = {} }: NodePoolInput, place: Place): void {
  if (budgets.length > MOST_BUDGETS) place.error(`a pool may have at most ${MOST_BUDGETS} budgets. Remove some.`);
  budgets.forEach(({ schedule, duration }, index) => {
    if ((schedule === undefined) !== (duration === undefined))
      place.at(index).error("schedule and duration go together. Give both, or neither.");
    const parsed = schedule === undefined ? null : parseCron(schedule);
    if (parsed && "problem" in parsed) place.at(index, "schedule").error(`${parsed.problem}.`);
    else if (/^(\w*TZ=|@every)/.test(schedule ?? ""))
      place
        .at(index, "schedule")
        .error("a budget's schedule takes no time zone and no @every. Write five fields, in UTC.");
  });
}

function checkStatic({ input, place }: Entry<NodePoolInput>): void {
  if (input.replicas === undefined) return;
  if (input.weight !== undefined) place.at("weight").error("a pool with replicas has no weight. Remove one of them.");
  for (const key of Object.keys(input.limits ?? {})) {
    if (key !== "nodes") place.at("limits", key).error("a pool with replicas can limit only nodes. Remove this.");
  }
}

/** What the API server or Karpenter would refuse. */
export function checkNodePool(entry: Entry<NodePoolInput>, pool: NodePoolSpec): void {
  checkTemplate(pool, entry.place.at("template"));
  checkBudgets(entry.input, entry.place.at("disruption", "budgets"));
  checkStatic(entry);
}

export function checkOffer(pool: NodePoolSpec, place: Place): void {
  const requirements = poolRequirements(pool);
  const { types, emptiedBy: key } = TypeList.of(pool).meeting(requirements);
  if (
    types.length > 0 &&
    allowsSpot(requirements) &&
    !types.some((type) => valuesOfType(type, CAPACITY_TYPE_LABEL).includes("spot"))
  ) {
    const fix = `Require ${CAPACITY_TYPE_LABEL} In [on-demand].`;
    place.warn(
      `allows spot, and none is on offer. Consolidation asks for spot where it is allowed, so every replacement will fail. ${fix}`,
    );
  }
  if (types.length > 0 || key === null) return;
  const index = pool.template.requirements.findIndex((each) => normalizedKey(each.key) === key);
  const where =
    index < 0 ? place.at("template", "metadata", "labels") : place.at("template", "spec", "requirements", index);
  const known = new Set(pool.instanceTypes.flatMap((type) => valuesOfType(type, key)));
  const [unknown] = [...(requirements.get(key)?.values ?? [])].filter((value) => !known.has(value));
  const fix = unknown === undefined ? "Loosen it, or a requirement before it." : suggestion(unknown, known);
  where.warn(
    `pool ${pool.name} allows no instance type, so it makes no nodes: none is left after ${key} ${requirements.get(key)}. ${fix}`,
  );
}

/** A filter that names nothing would make a failure that never happens. */
export function checkFailureFilters({ events, nodePools }: Scenario, { root }: Context): void {
  const failures = new Map(events.flatMap((event) => (event.kind === "launchFailure" ? [[event.path, event]] : [])));
  if (failures.size === 0 || nodePools.length === 0) return;
  const types = [...new Set(nodePools.map(({ instanceTypes }) => instanceTypes))].flat();
  const names = new Set(types.map(({ name }) => name));
  const zones = new Set(types.flatMap(({ offerings }) => offerings.map(({ zone }) => zone)));
  // A listed zone may fail even if every pool's `zones` leaves it out.
  for (const { tree } of root.along(["instanceTypes", "*", "offerings", "*", "zone"])) zones.add(textAt(tree) ?? "");
  for (const place of root.at("events").items()) {
    const failure = failures.get(place.path);
    const filters = place.at("provisioningFailure");
    for (const name of failure?.instanceTypes ?? []) refersTo("instance type", name, names, filters.at("instanceType"));
    for (const zone of failure?.zones ?? []) refersTo("zone", zone, zones, filters.at("zone"));
  }
}
