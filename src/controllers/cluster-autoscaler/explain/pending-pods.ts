import type { Decision } from "../../../model/decision.js";
import { counted } from "../../../model/numbers.js";
import { subjectName } from "../../../model/subject.js";
import { present, quote } from "../../../wording/explanation.js";
import type { PendingExplanation, SubjectHistory } from "../../../wording/history.js";
import type { ClusterDecision } from "../model/decisions.js";
import { standstill } from "./history.js";
import { describeGroupRefusals } from "./wording-scale-up.js";
import { describeClusterDecision } from "./wording.js";

const GROUPS_LISTED = 10;

/** What Cluster Autoscaler's last loop did, or would not do, for the subject's pods. The gravest comes first. */
function lastLoop({ about, mentioning, related }: SubjectHistory): ClusterDecision[] {
  const loopAtMs = related.latest("ClusterHealthy")?.atMs;
  const isPassing = ({ reason }: Decision): boolean => reason === "ScaleUpNotNeeded" || reason === "ScaleUpInCooldown";
  return [...about.all().filter(({ action }) => action === "no-scale-up"), ...mentioning.all()]
    .filter((decision) => decision.controller === "cluster")
    .filter(({ atMs, action }) => atMs === loopAtMs && (action === "no-scale-up" || action === "scale-up"))
    .sort((a, b) => Number(isPassing(a)) - Number(isPassing(b)));
}

function outlook(decision: ClusterDecision, pending: number): string {
  const some = (pods: number): string => (pods >= pending ? (pending === 1 ? "it" : "them") : `${pods} of them`);
  switch (decision.reason) {
    case "ScaledUpGroup":
      return `${subjectName(decision.subject)} has just been asked for ${counted(decision.details.nodes.length, "node")}`;
    case "ScaleUpNotNeeded":
      return `the autoscaler expects room for ${some(decision.details.pods)} on nodes that exist or are on their way`;
    case "ScaleUpNoOptionsAvailable": {
      const why = describeGroupRefusals(decision.details.refused, GROUPS_LISTED) || "there is no node group";
      return `no group can add a node for ${some(decision.details.pods)} (${why})`;
    }
    default:
      return describeClusterDecision(decision);
  }
}

/** Why the last loop had nothing to say of the pods. */
function silence({ related }: SubjectHistory): string {
  const scaleUp = related.latest("ScaledUpGroup");
  return scaleUp && scaleUp.atMs === related.latest("ClusterHealthy")?.atMs
    ? `the autoscaler serves one group in each loop, and the last went to ${scaleUp.details.chosen}`
    : "the autoscaler's last loop asked for no node";
}

/** Why no node and no group takes the pods. */
export function explainPending(history: SubjectHistory, pods: number): PendingExplanation | null {
  const { scenario, signals, about, mentioning } = history;
  if (scenario.nodeGroups.length === 0 && scenario.machinePools.length > 0) return null;
  const stopped = standstill(history);
  const [first, ...others] = stopped ? [] : lastLoop(history);
  const why = stopped?.text ?? (first ? outlook(first, pods) : silence(history));
  const message = signals.get("pendingReason")?.value;
  const scaleUp = mentioning.latest("ScaledUpGroup");
  const awaitsNodes = [first, ...others].some(
    (decision) => decision?.reason === "ScaleUpNotNeeded" || decision === scaleUp,
  );
  return {
    clause: `has ${counted(pods, "pending pod")}: ${why}`,
    decision: stopped?.decision ?? first,
    notes: present(
      typeof message === "string"
        ? { topic: "no node", text: message }
        : quote("no node", about.latest("Unschedulable"), history),
      ...others
        .filter((decision) => decision !== scaleUp)
        .map((decision) => ({ topic: "also", text: outlook(decision, pods), decision })),
      awaitsNodes && quote("scale-up", scaleUp, history),
    ),
  };
}
