import { highest } from "../../../engine/collections.js";
import { formatDuration } from "../../../model/duration.js";
import { counted } from "../../../model/numbers.js";
import { present, quote } from "../../../wording/explanation.js";
import type { PendingExplanation, SubjectHistory } from "../../../wording/history.js";
import type { KarpenterDecision } from "../model/decisions.js";
import { nearestRefusal, obstacleFix } from "./fixes.js";
import { describeKarpenterDecision } from "./wording.js";

function outlook(decision: KarpenterDecision | undefined): string {
  if (!decision) return "Karpenter's next batch has not closed yet";
  if (decision.reason !== "Launched") return describeKarpenterDecision(decision);
  return `${decision.details.pool} launched ${decision.details.node} at ${formatDuration(decision.atMs)}`;
}

/** What Karpenter's latest pass made of the subject's pods. */
export function explainPendingInPools(history: SubjectHistory, pods: number): PendingExplanation | null {
  const { scenario, about, mentioning, signals } = history;
  if (scenario.nodePools.length === 0) return null;
  const launch = mentioning.latest("Launched", "InsufficientCapacity");
  const said = [about.latest("NoPoolFits", "PodsIgnored", "PodsNominated"), launch].filter(
    (each) => each !== undefined,
  );
  const decision = highest(said, ({ atMs }) => atMs);
  const message = signals.get("pendingReason")?.value;
  const refusal = decision?.reason === "NoPoolFits" ? nearestRefusal(decision.details.pools) : undefined;
  const isAwaited = decision?.reason === "PodsNominated" || decision?.reason === "Launched";
  return {
    clause: `has ${counted(pods, "pending pod")}: ${outlook(decision)}`,
    decision,
    notes: present(
      scenario.nodeGroups.length === 0 &&
        (typeof message === "string"
          ? { topic: "no node", text: message }
          : quote("no node", about.latest("Unschedulable"), history)),
      isAwaited && quote("launched", launch, history),
      refusal && { topic: "try", text: obstacleFix(refusal) },
    ),
  };
}
