import { type Context, entriesOf, type Entry } from "../../../input/build/context.js";
import { ARCH_LABEL, OS_LABEL } from "../../../model/labels.js";
import { amountOf, type Resources } from "../../../model/resources.js";
import type { InstanceTypeSpec } from "../model/spec.js";
import { instanceType, type InstanceTypeInput } from "./schema.js";

const ACCELERATOR = /\/(gpu|neuron|neuroncore|gaudi)$/;

export function hasAccelerator(resources: Resources): boolean {
  return Object.entries(resources).some(([resource, amount]) => amount > 0 && ACCELERATOR.test(resource));
}

function buildType({ id, input, place }: Entry<InstanceTypeInput>): InstanceTypeSpec {
  const capacity = { pods: 110, ...input.capacity };
  for (const [resource, amount] of Object.entries(input.allocatable ?? {})) {
    if (amount > amountOf(capacity, resource))
      place.at("allocatable", resource).error("is more than the type's capacity. Lower it, or raise capacity.");
  }
  const offerings = input.offerings.map(({ capacityType = "on-demand", ...rest }) => ({ ...rest, capacityType }));
  const seen = new Set<string>();
  offerings.forEach(({ zone, capacityType }, index) => {
    const offer = `${capacityType} in ${zone}`;
    if (seen.has(offer)) place.at("offerings", index).error(`the type is already offered ${offer}. Remove one.`);
    seen.add(offer);
  });
  return {
    name: id,
    capacity,
    allocatable: { ...capacity, ...input.allocatable },
    labels: { [ARCH_LABEL]: "amd64", [OS_LABEL]: "linux", ...input.labels },
    offerings,
    exotic: hasAccelerator(capacity),
  };
}

/** The scenario's own types, which replace the catalogue; null if it lists none. */
export function buildInstanceTypes({ root }: Context): InstanceTypeSpec[] | null {
  const place = root.at("instanceTypes");
  return place.tree ? entriesOf(place, instanceType).map(buildType) : null;
}

export function offeredIn(types: readonly InstanceTypeSpec[], zones: readonly string[]): InstanceTypeSpec[] {
  return types.map((type) => ({ ...type, offerings: type.offerings.filter(({ zone }) => zones.includes(zone)) }));
}
