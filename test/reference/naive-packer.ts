// Karpenter's packer on an empty cluster, with no index and no cache: every pod filters every type afresh.

const sum = (pods, resource) => pods.reduce((total, pod) => total + pod[resource], 0);

function offeringsFor(type, pods) {
  return type.offerings.filter(({ zone }) => pods.every((pod) => pod.zone === undefined || pod.zone === zone));
}

function typesFor({ pool, types }, pods) {
  const isApart = pods.every((pod) => !pod.alone || pods.filter(({ name }) => name === pod.name).length === 1);
  if (!isApart || (pool.tainted && !pods.every(({ tolerant }) => tolerant))) return [];
  return types.filter(
    (type) =>
      sum(pods, "cpu") <= type.cpu &&
      sum(pods, "memory") <= type.memory &&
      pods.every(({ arch = type.arch }) => arch === type.arch) &&
      offeringsFor(type, pods).length > 0,
  );
}

/** For each claim: its pool, the owners of its pods, and the price of the cheapest offering that holds them. */
export function naivePack(pools, allTypes, allPods) {
  const order = pools.toSorted((a, b) => b.weight - a.weight || b.name.localeCompare(a.name));
  const left = new Map(pools.map((pool) => [pool, pool.limit ?? Infinity]));
  const claims = [];
  for (const pod of allPods.toSorted((a, b) => b.cpu - a.cpu || b.memory - a.memory)) {
    claims.sort((a, b) => a.pods.length - b.pods.length);
    const fresh = order.map((pool) => ({ pool, pods: [], types: allTypes.filter(({ cpu }) => cpu <= left.get(pool)) }));
    const claim = [...claims, ...fresh].find((each) => typesFor(each, [...each.pods, pod]).length > 0);
    if (!claim) continue;
    claim.pods.push(pod);
    if (claim.pods.length > 1) continue;
    claims.push(claim);
    left.set(claim.pool, left.get(claim.pool) - Math.max(...typesFor(claim, claim.pods).map(({ cpu }) => cpu)));
  }
  return claims.map((claim) => ({
    pool: claim.pool.name,
    pods: claim.pods.map(({ name }) => name).sort(),
    price: Math.min(
      ...typesFor(claim, claim.pods).flatMap((type) =>
        offeringsFor(type, claim.pods).map(({ pricePerHour }) => pricePerHour),
      ),
    ),
  }));
}
