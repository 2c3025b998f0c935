import type { SignalSource } from "../../../../engine/signal-recorder.js";
import { MINUTE_MS } from "../../../../model/duration.js";
import type { Draft, Topic } from "../../../../model/recorder.js";
import { ABSENT_NODE } from "../../../../model/signals.js";
import { CPU, MEMORY } from "../../../../state/placement/resource-columns.js";
import type { Gate } from "../../model/decisions.js";
import type { DisruptionReason } from "../../model/spec.js";
import type { KarpenterContext } from "../context.js";
import type { NodeClaim, NodePool } from "../state/state-node.js";
import { allowedBy, type Budgets } from "./budgets.js";
import type { Candidates, Survey } from "./candidates.js";
import { judge } from "./consolidation.js";
import { Simulator } from "./simulation.js";

/** As often as upstream repeats its `Unconsolidatable` event. */
const REASON_LIFE_MS = 15 * MINUTE_MS;
const AWAITING: Gate = { reason: "AwaitingConsolidation" };

/** What has been said of one node. */
interface Verdict {
  topic: Topic;
  source: SignalSource;
  gate: Gate | null;
  isChosen: boolean;
  /** Of its claim, when its signals were last read. */
  revision: number;
  /** The outcome of its last explained simulation. */
  refusal: { gate: Gate; atMs: number; revision: number } | null;
}

/** A budget that others are using up is not what keeps a node which could not go anyway. */
function gateOfCandidate({ revision }: NodeClaim, { refusal }: Verdict, budget: Gate | null): Gate {
  const isShut = budget?.reason === "NodePoolBudgetExhausted" && budget.limit === 0;
  return (refusal?.revision === revision && !isShut ? refusal.gate : budget) ?? AWAITING;
}

/** Says why each node stays, as decisions and as signals. Nothing here changes what Karpenter does. */
export class Verdicts {
  private readonly verdicts: (Verdict | undefined)[] = [];

  constructor(
    private readonly context: KarpenterContext,
    private readonly candidates: Candidates,
    private readonly budgets: Budgets,
  ) {
    context.state.onClaimChange((claim) => {
      const verdict = this.verdicts[claim.serial];
      if (verdict && (claim.deleting || claim.gone)) this.settle(claim, verdict, null, !claim.gone);
      if (claim.gone) this.verdicts[claim.serial] = undefined;
    });
  }

  /** Whether its next simulation should be run in full and explained, even if a bound could rule it out. */
  wantsReason(claim: NodeClaim): boolean {
    const { refusal } = this.verdictOf(claim);
    return refusal?.revision !== claim.revision || this.context.world.clock.nowMs - refusal.atMs >= REASON_LIFE_MS;
  }

  noteRefusal(claim: NodeClaim, gate: Gate): void {
    this.verdictOf(claim).refusal = { gate, atMs: this.context.world.clock.nowMs, revision: claim.revision };
  }

  /** `chosen` are the nodes of a command that waits for its validation. */
  publish(survey: Survey, chosen: readonly NodeClaim[] = []): void {
    const drifted = new Set(survey.drifted);
    for (const pool of this.context.state.pools.values()) {
      const ifInUse = this.budgetGate(pool, "Underutilized");
      const ifEmpty = survey.empty.length > 0 ? this.budgetGate(pool, "Empty") : ifInUse;
      const ifDrifted = drifted.size > 0 ? this.budgetGate(pool, "Drifted") : null;
      for (const claim of pool.claims) {
        if (claim.deleting || !claim.node) continue;
        const verdict = this.verdictOf(claim);
        if (chosen.includes(claim)) this.settle(claim, verdict, null, true);
        else {
          const gate = (ifDrifted && drifted.has(claim) ? ifDrifted : null) ?? survey.gates.get(claim);
          const budget = ifEmpty === ifInUse || this.candidates.movablePods(claim).length > 0 ? ifInUse : ifEmpty;
          this.settle(claim, verdict, gate ?? gateOfCandidate(claim, verdict, budget), false);
        }
      }
    }
  }

  /** All that keeps the node now, as if its turn had come and its pods were free to move. */
  blockersOf(claim: NodeClaim): Gate[] {
    if (claim.deleting) return [];
    const gates = this.candidates.gatesOf(claim);
    const isEmpty = this.candidates.movablePods(claim).length === 0;
    const budget = this.budgetGate(claim.pool, isEmpty ? "Empty" : "Underutilized");
    const canJudge = !isEmpty && claim.initialized && claim.origin.offering && claim.pool.spec.replicas === null;
    const outcome = canJudge
      ? judge(new Simulator(this.context, (each) => this.candidates.movablePods(each)), [claim], true)
      : null;
    return [...gates, ...(budget ? [budget] : []), ...(outcome && !("method" in outcome) ? [outcome] : [])];
  }

  private budgetGate(pool: NodePool, reason: DisruptionReason): Gate | null {
    const numbers = this.budgets.numbersOf(pool, reason);
    return allowedBy(numbers) === 0 ? { reason: "NodePoolBudgetExhausted", ...numbers } : null;
  }

  private settle(claim: NodeClaim, verdict: Verdict, gate: Gate | null, isChosen: boolean): void {
    const isNew = verdict.topic.enter(gate?.reason ?? null);
    if (isNew || isChosen !== verdict.isChosen || verdict.revision !== claim.revision || (gate && "pod" in gate))
      verdict.source.touch();
    verdict.gate = gate;
    verdict.isChosen = isChosen;
    verdict.revision = claim.revision;
    if (isChosen) verdict.refusal = null;
    if (!gate || !(isNew || verdict.topic.traced)) return;
    const { reason, ...numbers } = gate;
    const kept = {
      ...claim.facts(this.context.world.clock.nowMs),
      utilization: this.utilizationOf(claim),
      movablePods: this.candidates.movablePods(claim).length,
      drifted: claim.driftedAtMs !== null,
    };
    verdict.topic.record(
      isNew,
      () =>
        ({
          controller: "karpenter",
          subject: claim.subject,
          action: "keep",
          reason,
          details: { ...kept, ...numbers },
        }) as Draft,
    );
  }

  private utilizationOf({ node }: NodeClaim): number {
    const { columns } = this.context.world.cluster.placement;
    const share = (column: number): number =>
      columns.taken(node!.host.id, column) / columns.offered(node!.host.id, column) || 0;
    return Math.max(share(CPU), share(MEMORY));
  }

  private verdictOf(claim: NodeClaim): Verdict {
    const known = this.verdicts[claim.serial];
    if (known) return known;
    const { recorder, signals } = this.context.world;
    const blockingPod = (): string | null => (verdict.gate && "pod" in verdict.gate ? verdict.gate.pod : null);
    const readers = {
      utilization: () => (claim.gone ? null : this.utilizationOf(claim)),
      unneeded: () => verdict.isChosen,
      unremovable: () => verdict.topic.state,
      blockingReason: () => blockingPod() && verdict.topic.state,
      blockingPod,
    };
    const source = signals.offer(claim.subject, readers, ABSENT_NODE);
    const verdict: Verdict = {
      topic: recorder.topic(claim.subject),
      source,
      gate: null,
      isChosen: false,
      revision: -1,
      refusal: null,
    };
    return (this.verdicts[claim.serial] = verdict);
  }
}
