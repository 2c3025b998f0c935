import type { Dossier } from "../../analysis/explain/dossier.js";
import type { Decision } from "../../model/decision.js";
import { subjectName } from "../../model/subject.js";
import { describeGroupRefusals } from "../wording/cluster-scale-up.js";
import { describeDecision } from "../wording/decision.js";
import { counted } from "../wording/numbers.js";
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

function outlook(decision: Decision): string {
  if (decision.reason === "ScaledUpGroup")
    return `${subjectName(decision.subject)} has just been asked for ${counted(decision.details.nodes.length, "node")}`;
  if (decision.reason === "ScaleUpNotNeeded") return `room for ${decision.details.pods} is on its way`;
  if (decision.reason !== "ScaleUpNoOptionsAvailable") return describeDecision(decision);
  const why = describeGroupRefusals(decision.details.refused, GROUPS_LISTED) || "there is no node group";
  return `no group can add a node for ${counted(decision.details.pods, "pod")} (${why})`;
}

/** A sentence for the answer, and notes on why no node and no group takes the pods. Null if none is pending. */
export function explainPending(
  dossier: Dossier,
): { sentence: string; notes: Note[]; decision: Decision | undefined } | null {
  const { pendingPods, subject, signals, own, naming } = dossier;
  const pods = pendingPods.get(subject.name);
  if (!pods) return null;
  const stopped = standstill(dossier);
  const [first, ...others] = stopped ? [] : lastLoop(dossier);
  const why = stopped?.text ?? (first ? outlook(first) : "Cluster Autoscaler's last loop did nothing for them");
  const message = signals.get("pendingReason")?.value;
  const scaleUp = naming.latest("ScaledUpGroup");
  const awaitsNodes = [first, ...others].some(
    (decision) => decision?.reason === "ScaleUpNotNeeded" || decision === scaleUp,
  );
  return {
    sentence: `${counted(pods, "pod is", "pods are")} pending: ${why}.`,
    decision: stopped?.decision ?? first,
    notes: present(
      typeof message === "string"
        ? { topic: "no node", text: message }
        : quote("no node", own.latest("Unschedulable"), dossier),
      ...others
        .filter((decision) => decision !== scaleUp)
        .map((decision) => ({ topic: "also", text: outlook(decision), decision })),
      awaitsNodes && quote("scale-up", scaleUp, dossier),
    ),
  };
}
