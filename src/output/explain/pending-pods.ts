import type { Dossier } from "../../analysis/explain/dossier.js";
import type { Decision } from "../../model/decision.js";
import { subjectName } from "../../model/subject.js";
import { describeGroupRefusals } from "../wording/cluster-scale-up.js";
import { describeDecision } from "../wording/decision.js";
import { counted } from "../../wording/numbers.js";
import { type Note, present, quote, standstill } from "./explanation.js";

const GROUPS_LISTED = 10;

/** What Cluster Autoscaler's last loop did, or would not do, for the subject's pods. The gravest comes first. */
function lastLoop({ own, naming, around }: Dossier): Decision[] {
  const loopAtMs = around.latest("ClusterHealthy")?.atMs;
  const isPassing = ({ reason }: Decision): boolean => reason === "ScaleUpNotNeeded" || reason === "ScaleUpInCooldown";
  return [...own.all().filter(({ action }) => action === "no-scale-up"), ...naming.all()]
    .filter(({ atMs, action }) => atMs === loopAtMs && (action === "no-scale-up" || action === "scale-up"))
    .sort((a, b) => Number(isPassing(a)) - Number(isPassing(b)));
}

function outlook(decision: Decision, pending: number): string {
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
      return describeDecision(decision);
  }
}

/** Why the last loop had nothing to say of the pods. */
function silence({ around }: Dossier): string {
  const scaleUp = around.latest("ScaledUpGroup");
  return scaleUp && scaleUp.atMs === around.latest("ClusterHealthy")?.atMs
    ? `the autoscaler serves one group in each loop, and the last went to ${scaleUp.details.chosen}`
    : "the autoscaler's last loop asked for no node";
}

/** A clause for the answer, and notes on why no node and no group takes the pods. Null if none is pending. */
export function explainPending(
  dossier: Dossier,
): { clause: string; notes: Note[]; decision: Decision | undefined } | null {
  const { pendingPods, subject, signals, own, naming } = dossier;
  const pods = pendingPods.get(subject.name);
  if (!pods) return null;
  const stopped = standstill(dossier);
  const [first, ...others] = stopped ? [] : lastLoop(dossier);
  const why = stopped?.text ?? (first ? outlook(first, pods) : silence(dossier));
  const message = signals.get("pendingReason")?.value;
  const scaleUp = naming.latest("ScaledUpGroup");
  const awaitsNodes = [first, ...others].some(
    (decision) => decision?.reason === "ScaleUpNotNeeded" || decision === scaleUp,
  );
  return {
    clause: `has ${counted(pods, "pending pod")}: ${why}`,
    decision: stopped?.decision ?? first,
    notes: present(
      typeof message === "string"
        ? { topic: "no node", text: message }
        : quote("no node", own.latest("Unschedulable"), dossier),
      ...others
        .filter((decision) => decision !== scaleUp)
        .map((decision) => ({ topic: "also", text: outlook(decision, pods), decision })),
      awaitsNodes && quote("scale-up", scaleUp, dossier),
    ),
  };
}
