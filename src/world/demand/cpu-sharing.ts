export interface CpuClaim {
  /** Both in millicores. */
  wanted: number;
  requested: number;
}

/** The kubelet gives a pod without a request the smallest weight that a cgroup can have. */
const LEAST_WEIGHT = 2;

/** What each claim gets of a node's cpu: a share in proportion to its request, but no more than it wants. */
export function shareCpu<Claim extends CpuClaim>(claims: readonly Claim[], allocatable: number): Map<Claim, number> {
  const weightOf = ({ requested }: Claim): number => Math.max(LEAST_WEIGHT, requested);
  const modestFirst = claims.toSorted((a, b) => a.wanted / weightOf(a) - b.wanted / weightOf(b));
  let weights = claims.reduce((sum, claim) => sum + weightOf(claim), 0);
  let left = allocatable;
  return new Map(
    modestFirst.map((claim) => {
      const share = Math.min(claim.wanted, Math.floor((left * weightOf(claim)) / weights));
      left -= share;
      weights -= weightOf(claim);
      return [claim, share];
    }),
  );
}
