// The seed chooses among offerings of equal price. That moves a run's figures only if something can tell them apart.

import { groupedBy } from "../../../engine/collections.js";
import type { ScenarioEvent } from "../../../model/events.js";
import { selectorOf, ZONE_LABEL } from "../../../model/labels.js";
import type { Affinity, PodTemplate } from "../../../model/pod-template.js";
import type { Scenario } from "../../../model/scenario.js";
import { normalizedKey } from "../model/labels.js";
import { poolRequirements } from "../model/requirements.js";
import type { InstanceTypeSpec, NodePoolSpec } from "../model/spec.js";
import { allowedTypes, offeringMeets } from "../model/type-list.js";

function isZoneKey(key: string): boolean {
  return normalizedKey(key) === ZONE_LABEL;
}

function termsOf<Term>({ required, preferred }: Affinity<Term>): Term[] {
  return [...required, ...preferred.map(({ term }) => term)];
}

/** A volume that outlives its pod holds the next one to its zone. */
function mindsZone({
  nodeSelector,
  nodeAffinity,
  podAffinity,
  podAntiAffinity,
  spread,
  claimNames,
}: PodTemplate): boolean {
  const requirements = [...selectorOf(nodeSelector), ...termsOf(nodeAffinity).flatMap(({ labels }) => labels)];
  const topologies = [...spread, ...termsOf(podAffinity), ...termsOf(podAntiAffinity)];
  return (
    claimNames.length > 0 ||
    requirements.some(({ key }) => isZoneKey(key)) ||
    topologies.some(({ topologyKey }) => isZoneKey(topologyKey))
  );
}

function strikesZone(event: ScenarioEvent): boolean {
  if (event.kind === "launchFailure") return event.zones !== null;
  return "nodes" in event && (event.nodes.selector ?? []).some(({ key }) => isZoneKey(key));
}

function doZonesMatter({ workloads, runners, events }: Scenario): boolean {
  return (
    [...workloads, ...runners].some(({ template }) => mindsZone(template)) ||
    workloads.some(({ claimTemplates }) => claimTemplates.length > 0) ||
    events.some(strikesZone)
  );
}

/** The offerings that the pool allows, in sets of one price and capacity type. */
function tiesOf(pool: NodePoolSpec): { type: InstanceTypeSpec; zone: string }[][] {
  const requirements = poolRequirements(pool);
  const allowed = allowedTypes(pool).flatMap((type) =>
    type.offerings.filter((each) => offeringMeets(each, requirements)).map((each) => ({ type, ...each })),
  );
  return [...groupedBy(allowed, ({ capacityType, pricePerHour }) => `${capacityType} ${pricePerHour}`).values()];
}

function differ(values: readonly unknown[]): boolean {
  return values.some((value) => value !== values[0]);
}

/** Whether a pool has offerings of equal price that differ in size, or in a zone that pods or events go by. */
export function hasTiesThatMatter(scenario: Scenario): boolean {
  const ties = scenario.nodePools.flatMap(tiesOf);
  return (
    ties.some((tie) => differ(tie.map(({ type: { allocatable } }) => `${allocatable.cpu} ${allocatable.memory}`))) ||
    (ties.some((tie) => differ(tie.map(({ zone }) => zone))) && doZonesMatter(scenario))
  );
}
