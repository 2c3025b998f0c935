import type { Dossier, Reading } from "../../analysis/explain/dossier.js";
import type { BlockingReason, GroupStatus, UnremovableReason } from "../../model/cluster/decisions.js";
import { formatDuration } from "../../model/duration.js";
import { subjectName } from "../../model/subject.js";
import { listed } from "../../model/names.js";
import { describeGroupRefusals } from "../wording/cluster-scale-up.js";
import { describeDecision } from "../wording/decision.js";
import { counted } from "../../wording/numbers.js";
import { activeFault, countOf, present, quote, standstill, type Explanation, type Note } from "./explanation.js";

const OWNERS_LISTED = 3;

const WHY_NODES_STAY = new Map<unknown, string>(
  Object.entries({
    NotUnderutilized: "above the utilization threshold",
    NodeGroupMinSizeReached: "held by minSize",
    NoPlaceToMovePods: "with pods that fit nowhere else",
    ScaleDownDisabledAnnotation: "annotated scale-down-disabled",
    ScaleDownUnreadyDisabled: "unready, which may not be removed",
    MinimalResourceLimitExceeded: "held by the cluster's minimum of resources",
    MinReplicasReached: "kept by min-replica-count",
    NotReplicated: "kept by a pod with no known controller",
    UnmovableKubeSystemPod: "kept by a kube-system pod",
    NotSafeToEvictAnnotation: "kept by a pod that is not safe to evict",
    LocalStorageRequested: "kept by a pod with local storage",
    NotEnoughPdb: "kept by a disruption budget",
  } satisfies Partial<Record<UnremovableReason | BlockingReason, string>>),
);

function memberState(signals: ReadonlyMap<string, Reading>): string {
  const valueOf = (field: string): unknown => signals.get(field)?.value;
  if (valueOf("status") === "starting" || valueOf("status") === "draining") return String(valueOf("status"));
  const why = WHY_NODES_STAY.get(valueOf("blockingReason") ?? valueOf("unremovable"));
  return why ?? (valueOf("unneeded") ? "unneeded and waiting to go" : "not considered for removal");
}

function membersNote({ members }: Dossier): Note | null {
  const counts = new Map<string, number>();
  for (const state of members.map(memberState)) counts.set(state, (counts.get(state) ?? 0) + 1);
  const parts = [...counts].sort((a, b) => b[1] - a[1]).map(([state, count]) => `${count} ${state}`);
  return parts.length === 0 ? null : { topic: "nodes", text: parts.join("; ") };
}

/** The owners of pending pods that this group was last refused for. */
function waitingNotes({ around, pendingPods, subject }: Dossier): Note[] {
  const notes = around.all().flatMap((decision): Note | [] => {
    const pods = pendingPods.get(decision.subject);
    if (!pods || decision.action !== "no-scale-up") return [];
    const why =
      decision.reason === "ScaleUpNoOptionsAvailable"
        ? describeGroupRefusals(decision.details.refused.filter(({ group }) => group === subject.id))
        : describeDecision(decision);
    const text = `${counted(pods, "pending pod")} of ${subjectName(decision.subject)}; at ${formatDuration(decision.atMs)}: ${why}`;
    return why === "" ? [] : { topic: "waiting", text, decision };
  });
  const rest = notes.slice(OWNERS_LISTED).map(({ decision }) => subjectName(decision?.subject ?? ""));
  return present(
    ...notes.slice(0, OWNERS_LISTED),
    rest.length > 0 && { topic: "waiting", text: `also pods of ${listed(rest)}` },
  );
}

function freedom(dossier: Dossier, healthy: boolean, { minSize, maxSize, backoffUntilMs }: GroupStatus): string {
  const target = countOf(dossier, "target");
  const backoff = dossier.own.latest("ScaleUpTimedOut", "ScaleUpFailed", "FailedToScaleUpGroup");
  // A failure later in the loop is not in the status that the loop began with.
  const untilMs = dossier.signals.get("backoff")?.value
    ? Math.max(backoffUntilMs ?? 0, backoff?.details.untilMs ?? 0)
    : 0;
  const bars = [
    !healthy && "it is unhealthy, with too many nodes unready or missing",
    untilMs > 0 && `it is backed off until ${formatDuration(untilMs)} after a failed scale-up`,
    target >= maxSize && `it is at its maxSize of ${maxSize}`,
  ].filter(Boolean);
  if (bars.length > 0) return `cannot grow: ${bars.join(", and ")}`;
  const floor =
    target > minSize
      ? ""
      : `; it is ${target < minSize ? "below" : "at"} its minSize of ${minSize}, so it cannot shrink`;
  return `is healthy, and may grow to ${maxSize} when pods need it${floor}`;
}

export function explainNodeGroup(dossier: Dossier): Explanation {
  const { subject, own } = dossier;
  const [nodes, target] = [countOf(dossier, "nodes"), countOf(dossier, "target")];
  const size = `${subject.id} has ${counted(nodes, "node")}${target === nodes ? "" : ` (target ${target})`}`;
  const health = own.latest("NodeGroupHealthy", "NodeGroupUnhealthy");
  const stopped = standstill(dossier);
  return {
    answer:
      stopped || !health
        ? `${size}, and stays so: ${stopped?.text ?? "Cluster Autoscaler has not looked at it yet"}.`
        : `${size} and ${freedom(dossier, health.reason === "NodeGroupHealthy", health.details)}.`,
    decision: stopped?.decision,
    notes: present(
      quote("health", health, dossier),
      !stopped && membersNote(dossier),
      ...waitingNotes(dossier),
      activeFault(own.latest("ProvisioningFailure"), dossier),
      quote("failed", own.latest("ScaleUpTimedOut", "ScaleUpFailed", "FailedToScaleUpGroup"), dossier),
      quote("grew", own.latest("ScaledUpGroup", "MinSizeEnforced"), dossier),
      quote(
        "shrank",
        own.latest("NodeDeleted", "DeleteUnregistered", "DeleteFailedInstances", "FixNodeGroupSize"),
        dossier,
      ),
    ),
  };
}
