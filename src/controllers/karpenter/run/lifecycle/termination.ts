// Upstream: karpenter/pkg/controllers/node/termination/controller.go

import { Phase } from "../../../../engine/clock.js";
import type { TerminationCause } from "../../model/decisions.js";
import type { DisruptionReason } from "../../model/spec.js";
import type { KarpenterContext } from "../context.js";
import type { Provisioner } from "../provisioning/provisioner.js";
import { isMovable } from "../state/pod-traits.js";
import type { NodeClaim } from "../state/state-node.js";
import { describeEvicted, Drain } from "./drain.js";

const STEP_MS = 1000;
const SHORTEST_DRAIN_MS = 5000;
const INSTANCE_POLL_MS = 5000;

/** The causes that no disruption command is behind. */
type ForcedCause = Exclude<TerminationCause, DisruptionReason | "NodeLost">;

/** Takes a claim from its deletion to the end of its machine. */
export class Termination {
  constructor(
    private readonly context: KarpenterContext,
    private readonly provisioner: Provisioner,
  ) {
    context.world.cluster.onNodeChange((node, change) => {
      const claim = change === "gone" ? context.state.claimOf(node) : undefined;
      if (claim) this.finish(claim);
    });
  }

  /** No budget and no pod holds it back from starting. */
  force(claim: NodeClaim, reason: ForcedCause): void {
    if (claim.deletion || claim.gone) return;
    const { world, state, record } = this.context;
    const details = { ...claim.facts(world.clock.nowMs), pods: claim.pods.filter(isMovable).length };
    record({ subject: claim.subject, action: "drain", reason, details });
    if (!claim.deleting) state.markUnconsolidated();
    this.delete(claim, reason);
  }

  delete(claim: NodeClaim, cause: TerminationCause): void {
    const { world, state, accounts } = this.context;
    const { clock } = world;
    const atMs = clock.nowMs;
    state.update(claim, { deletion: { atMs, cause } });
    accounts.countDeletion(claim, cause);
    if (!claim.node) return this.deleteInstance(claim);
    this.provisioner.taint(claim);
    const drain = new Drain(this.context, claim, cause);
    const step = (): void => {
      if (claim.gone) return;
      if (drain.step() && clock.nowMs >= atMs + SHORTEST_DRAIN_MS) this.deleteInstance(claim);
      else clock.after(STEP_MS, Phase.Drain, step);
    };
    clock.after(0, Phase.Drain, step);
  }

  /** The machine is gone, and with it whatever still ran there. */
  finish(claim: NodeClaim): void {
    if (claim.gone) return;
    const { world, state, record } = this.context;
    const { nowMs } = world.clock;
    const { cause = "NodeLost", atMs = nowMs } = claim.deletion ?? {};
    const killed = describeEvicted(
      claim.pods.filter(({ phase }) => phase === "running"),
      nowMs,
    );
    const details = { ...claim.facts(nowMs), cause, drainMs: nowMs - atMs, killed };
    record({ subject: claim.subject, action: "delete", reason: "Terminated", details });
    state.remove(claim);
    claim.pool.machines.terminate(claim.origin.instance);
  }

  private deleteInstance(claim: NodeClaim): void {
    claim.origin.instance.deleting = true;
    // From here on it is outside the budgets.
    this.context.state.update(claim, {});
    const seenGoneMs = Math.ceil(claim.pool.spec.deletionMs / INSTANCE_POLL_MS) * INSTANCE_POLL_MS;
    this.context.world.clock.after(seenGoneMs, Phase.Drain, () => this.finish(claim));
  }
}
