// Upstream: karpenter/pkg/controllers/static/

import { Phase } from "../../../../engine/clock.js";
import { MINUTE_MS } from "../../../../model/duration.js";
import { settingChanged } from "../../../../model/recorder.js";
import { amountOf } from "../../../../model/resources.js";
import { poolSubject } from "../../model/index.js";
import { type ClaimPlan, planOf } from "../cloud/fleet.js";
import { FAILED_CLAIM_MS, type Launcher } from "../cloud/launcher.js";
import type { KarpenterContext } from "../context.js";
import type { Candidates } from "../disruption/candidates.js";
import { OpenClaim } from "../scheduling/open-claim.js";
import { isMovable, protectedUntilMs } from "../state/pod-traits.js";
import type { NodeClaim, NodePool } from "../state/state-node.js";
import type { Termination } from "./termination.js";

const RECHECK_MS = MINUTE_MS;

/** The provider picks the type: the cheapest that the pool allows. */
export function staticPlan({ snapshot }: KarpenterContext, pool: NodePool): ClaimPlan {
  const claim = new OpenClaim(snapshot.templateOf(pool), "", [], false);
  claim.requests.fill(0);
  return planOf(claim);
}

/** Claims that are on their way out count too. */
export function roomUnderNodeLimit({ spec, claims }: NodePool): number {
  return (Object.hasOwn(spec.limits, "nodes") ? amountOf(spec.limits, "nodes") : Infinity) - claims.size;
}

/** Keeps each pool that has `replicas` at that many claims. */
export function keepStaticPools(
  context: KarpenterContext,
  launcher: Launcher,
  termination: Termination,
  candidates: Candidates,
): void {
  const { world, state } = context;
  const { clock } = world;
  const pools = [...state.pools.values()].filter(({ spec }) => spec.replicas !== null);
  if (!state.settings.staticCapacity || pools.length === 0) return;

  const surplusOrder = (claim: NodeClaim): number => {
    if (!claim.pods.some(isMovable)) return 0;
    return claim.pods.some((pod) => clock.nowMs < protectedUntilMs(pod)) ? 2 : 1;
  };
  const resize = (pool: NodePool): void => {
    const replicas = pool.spec.replicas ?? 0;
    const running = pool.activeClaims();
    running.sort((a, b) => surplusOrder(a) - surplusOrder(b) || candidates.costOf(a) - candidates.costOf(b));
    for (const claim of running.slice(0, Math.max(0, running.length - replicas)))
      termination.force(claim, "AboveReplicas");

    for (let missing = Math.min(replicas - pool.standing, roomUnderNodeLimit(pool)); missing > 0; missing--) {
      const plan = staticPlan(context, pool);
      if (plan.types.length === 0) return;
      if (typeof launcher.launch(plan, "replicas") === "string")
        return void clock.after(FAILED_CLAIM_MS, Phase.Drain, review);
    }
  };
  const review = clock.reconciler(Phase.Drain, () => pools.forEach(resize));

  clock.every(RECHECK_MS, Phase.Drain, review);
  state.onClaimChange(({ pool }) => pool.spec.replicas !== null && review());
  world.onEvent("setNodePool", review);
  world.onEvent("setNodePoolReplicas", ({ pool: name, replicas }) => {
    const pool = state.pools.get(poolSubject(name))!;
    state.editPool(pool, { ...pool.spec, replicas });
    world.recorder.record(settingChanged(pool.subject, "replicas", replicas, replicas));
    review();
  });
}
