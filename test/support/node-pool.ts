export const ZONE = "topology.kubernetes.io/zone";
export const CAPACITY_TYPE = "karpenter.sh/capacity-type";
export const among = (key, ...values) => ({ key, operator: "In", values });

/** A type with 4Gi a core in zones a and b. Spot costs a third, where it is on offer. */
export function type(name, cpu, price, { spot = false, ...more } = {}) {
  const offerings = ["a", "b"].flatMap((zone) => [
    { zone, pricePerHour: price },
    ...(spot ? [{ zone, capacityType: "spot", pricePerHour: price / 3 }] : []),
  ]);
  return { name, capacity: { cpu, memory: `${4 * cpu}Gi` }, offerings, ...more };
}

export const TYPES = [type("m2", 2, 0.1), type("m4", 4, 0.2), type("m8", 8, 0.4)];

export function pool(spec = {}, more = {}) {
  return { name: "p", template: { spec: { requirements: [among(CAPACITY_TYPE, "on-demand")], ...spec } }, ...more };
}

export const ANY_CAPACITY = { nodePools: [pool({ requirements: [] })] };

export const node = (name, instanceType, more = {}) => ({ name, pool: "p", instanceType, zone: "a", ...more });

export function withPool(parts) {
  return { duration: "10m", instanceTypes: TYPES, nodePools: [pool()], ...parts };
}
