import { formatDuration } from "../../../model/duration.js";
import { listed } from "../../../model/names.js";
import { counted } from "../../../model/numbers.js";
import { subjectName } from "../../../model/subject.js";
import { type LaneState, UNNEEDED } from "../../../wording/charts.js";
import { activeFault, countOf, type Explanation, present, quote } from "../../../wording/explanation.js";
import type { Note, Reading, SubjectHistory } from "../../../wording/history.js";
import type { GroupStatus } from "../model/decisions.js";
import { standstill } from "./history.js";
import { NODE_STATES } from "./reasons.js";
import { describeGroupRefusals } from "./wording-scale-up.js";
import { describeClusterDecision } from "./wording.js";

const OWNERS_LISTED = 3;

function memberState(signals: ReadonlyMap<string, Reading>): string {
  const valueOf = (field: string): unknown => signals.get(field)?.value;
  if (valueOf("status") === "starting" || valueOf("status") === "draining") return String(valueOf("status"));
  const state = new Map<unknown, [LaneState, string]>(Object.entries(NODE_STATES)).get(
    valueOf("blockingReason") ?? valueOf("unremovable"),
  );
  return (state ?? (valueOf("unneeded") ? UNNEEDED : null))?.[1] ?? "not considered for removal";
}

function membersNote({ members }: SubjectHistory): Note | null {
  const counts = new Map<string, number>();
  for (const state of members.map(memberState)) counts.set(state, (counts.get(state) ?? 0) + 1);
  const parts = [...counts].sort((a, b) => b[1] - a[1]).map(([state, count]) => `${count} ${state}`);
  return parts.length === 0 ? null : { topic: "nodes", text: parts.join("; ") };
}

/** The owners of pending pods that this group was last refused for. */
function waitingNotes({ related, pendingPods, subject }: SubjectHistory): Note[] {
  const notes = related.all().flatMap((decision): Note | [] => {
    const pods = pendingPods.get(decision.subject);
    if (!pods || decision.action !== "no-scale-up") return [];
    const why =
      decision.reason === "ScaleUpNoOptionsAvailable"
        ? describeGroupRefusals(decision.details.refused.filter(({ group }) => group === subject.id))
        : describeClusterDecision(decision);
    const text = `${counted(pods, "pending pod")} of ${subjectName(decision.subject)}; at ${formatDuration(decision.atMs)}: ${why}`;
    return why === "" ? [] : { topic: "waiting", text, decision };
  });
  const rest = notes.slice(OWNERS_LISTED).map(({ decision }) => subjectName(decision?.subject ?? ""));
  return present(
    ...notes.slice(0, OWNERS_LISTED),
    rest.length > 0 && { topic: "waiting", text: `also pods of ${listed(rest)}` },
  );
}

function freedom(history: SubjectHistory, healthy: boolean, { minSize, maxSize, backoffUntilMs }: GroupStatus): string {
  const target = countOf(history, "target");
  const backoff = history.about.latest("ScaleUpTimedOut", "ScaleUpFailed", "FailedToScaleUpGroup");
  // A failure later in the loop is not in the status that the loop began with.
  const untilMs = history.signals.get("backoff")?.value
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

export function explainNodeGroup(history: SubjectHistory): Explanation {
  const { subject, about } = history;
  const [nodes, target] = [countOf(history, "nodes"), countOf(history, "target")];
  const size = `${subject.id} has ${counted(nodes, "node")}${target === nodes ? "" : ` (target ${target})`}`;
  const health = about.latest("NodeGroupHealthy", "NodeGroupUnhealthy");
  const stopped = standstill(history);
  return {
    answer:
      stopped || !health
        ? `${size}, and stays so: ${stopped?.text ?? "Cluster Autoscaler has not looked at it yet"}.`
        : `${size} and ${freedom(history, health.reason === "NodeGroupHealthy", health.details)}.`,
    decision: stopped?.decision,
    notes: present(
      quote("health", health, history),
      !stopped && membersNote(history),
      ...waitingNotes(history),
      activeFault(about.latest("ProvisioningFailure"), history),
      quote("failed", about.latest("ScaleUpTimedOut", "ScaleUpFailed", "FailedToScaleUpGroup"), history),
      quote("grew", about.latest("ScaledUpGroup", "MinSizeEnforced"), history),
      quote(
        "shrank",
        about.latest("NodeDeleted", "DeleteUnregistered", "DeleteFailedInstances", "FixNodeGroupSize"),
        history,
      ),
    ),
  };
}
