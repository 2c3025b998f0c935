import type { Decision } from "../../../model/decision.js";
import { formatDuration } from "../../../model/duration.js";
import { counted, percent } from "../../../model/numbers.js";
import { subjectName } from "../../../model/subject.js";
import { activeFault, countOf, type Explanation, present, quote } from "../../../wording/explanation.js";
import type { Note, SubjectHistory } from "../../../wording/history.js";
import type { ClusterBlocker } from "../model/blockers.js";
import { describeNodeBlocker, nodeBlockerFix, ownBlockers } from "./blockers.js";
import { groupOfNode, standstill } from "./history.js";

/** The answer gives the blocker at which the autoscaler stopped. Lifting that alone saves nothing, so these name them all. */
function blockerNotes(blockers: readonly ClusterBlocker[], { reason }: Decision): Note[] {
  const [first, second] = blockers;
  const isAllSaid = !second && first?.reason === reason && !("pods" in first && first.pods.length > 1);
  return isAllSaid ? [] : blockers.map((blocker) => ({ topic: "blocker", text: describeNodeBlocker(blocker) }));
}

function fixNotes(blockers: readonly ClusterBlocker[]): Note[] {
  const fixes = new Set(blockers.flatMap((blocker) => nodeBlockerFix(blocker) ?? []));
  return [...fixes].map((text) => ({ topic: "try", text }));
}

function origin(history: SubjectHistory): Note[] {
  const { mentioning, about, signals } = history;
  const request = mentioning.latest("ScaledUpGroup", "MinSizeEnforced");
  const ready = about.latest("NodeReady");
  if (request || ready)
    return present(quote("added", request, history), quote(request ? "ready" : "added", ready, history));
  const isReplacement = about.latest("NodeStarting") !== undefined || signals.get("status")?.value === "starting";
  const isListed = history.scenario.nodes.some(({ name }) => name === history.subject.id);
  return [
    {
      topic: "added",
      text: isReplacement && !isListed ? "by the cloud, in place of a lost node" : "it was there at 0s",
    },
  ];
}

function state(history: SubjectHistory): Note {
  const { signals, scenario, subject } = history;
  const group = groupOfNode(scenario, subject.id);
  const utilization = signals.get("utilization")?.value;
  const parts = [
    String(signals.get("status")?.value),
    group === null ? "in no group" : `in group ${group}`,
    counted(countOf(history, "pods"), "pod"),
    typeof utilization === "number" && `utilization ${percent(utilization, 1)}`,
  ];
  return { topic: "now", text: parts.filter(Boolean).join(", ") };
}

/** The scale-up whose pause holds the node back, or is likely to once its own timer has run out. */
function pause(history: SubjectHistory, { details }: Decision): Note | null {
  const { related, scenario, subject } = history;
  const scaleUp = related.latest("ScaledUpGroup");
  const flags = scenario.clusterAutoscaler;
  if (!scaleUp || !flags) return null;
  const pauseMs = flags["scale-down-delay-after-add"];
  const applies = !flags["scale-down-delay-type-local"] || scaleUp.details.chosen === groupOfNode(scenario, subject.id);
  const isCause = "after" in details && details.after === "add" && details.sinceMs === scaleUp.atMs;
  if (!isCause && !(applies && "dueAtMs" in details && scaleUp.atMs + pauseMs > details.dueAtMs)) return null;
  const text = `${scaleUp.details.chosen} grew at ${formatDuration(scaleUp.atMs)}, and scale-down-delay-after-add then allows no removal until ${formatDuration(scaleUp.atMs + pauseMs)}`;
  return { topic: "pause", text, decision: scaleUp };
}

function explainStay(history: SubjectHistory): Explanation {
  const { subject, verdict, about } = history;
  const failure = about.latest("NodeFailed", "NodeRecovered");
  const past = present(
    quote("drain", about.latest("ScaleDownFailed"), history),
    quote("fault", failure, history),
    ...origin(history),
  );
  const stopped = standstill(history);
  if (stopped || !verdict) {
    const why = stopped?.text ?? "Cluster Autoscaler has not looked at it yet";
    return { answer: `${subject.id} stays: ${why}.`, decision: stopped?.decision, notes: [state(history), ...past] };
  }
  const { decision, sinceMs } = verdict;
  const { details } = decision;
  const blockers = ownBlockers(history.blockers);
  const unneeded = about.latest("NodeEmpty", "NodeUnderutilized");
  const isUnneeded = history.signals.get("unneeded")?.value === true;
  const recheck =
    "recheckAtMs" in details ? `; the autoscaler looks again at ${formatDuration(details.recheckAtMs)}` : "";
  return {
    answer: `${subject.id} ${decision.action === "keep" ? "" : "is "}${history.describe(decision)}.`,
    decision,
    notes: present(
      ...blockerNotes(blockers, decision),
      state(history),
      isUnneeded ? quote("timer", unneeded, history) : { topic: "since", text: `${formatDuration(sinceMs)}${recheck}` },
      pause(history, decision),
      ...past,
      ...fixNotes(blockers),
    ),
  };
}

function removalSteps(history: SubjectHistory): Note[] {
  const { about, mentioning } = history;
  const drain = about.latest("NodeEmpty", "NodeUnderutilized");
  const inDrain = (decision: Decision | undefined): Decision | null =>
    decision && drain && decision.atMs >= drain.atMs ? decision : null;
  return present(
    quote("evicted", inDrain(about.latest("PodsEvicted")), history),
    quote("refused", inDrain(about.latest("EvictionRefused")), history),
    quote("deleted", mentioning.latest("NodeDeleted"), history),
  );
}

function explainRemoval(history: SubjectHistory, lead: string): Explanation {
  const { about, mentioning, subject } = history;
  const lost = about.latest("NodeLost");
  if (lost) {
    const notes = present(quote("replaced", mentioning.latest("NodeReady"), history), ...origin(history));
    return {
      answer: `${subject.id} ${lead}: a nodeLoss event took it; it was ${history.describe(lost)}.`,
      decision: lost,
      notes,
    };
  }
  const decision = about.latest("NodeEmpty", "NodeUnderutilized");
  const notes = [...removalSteps(history), ...origin(history)];
  if (decision?.action !== "drain") {
    const kept = history.verdict && quote("verdict", history.verdict.decision, history);
    const repair = quote("group", history.related.latest("DeleteUnregistered", "DeleteFailedInstances"), history);
    return {
      answer: `${subject.id} ${lead}, but not by a scale-down in this run.`,
      notes: present(kept, repair, ...notes),
    };
  }
  const { sinceMs, pods, resource, utilization, threshold, ready } = decision.details;
  const use = `only ${percent(utilization ?? 0, 1)} of its ${resource} was requested (threshold ${percent(threshold, 1)}) and its pods fitted elsewhere`;
  const why = `${ready ? "" : "it was unready, and "}${pods.length === 0 ? "it had no pod to move" : use}`;
  const when = `unneeded from ${formatDuration(sinceMs)} until Cluster Autoscaler chose it at ${formatDuration(decision.atMs)}`;
  return { answer: `${subject.id} ${lead}: ${why}, so it was ${when}.`, decision, notes };
}

/** The provisioning fault that was under way when the node was asked for. */
function birthFault(history: SubjectHistory): Note | null {
  const request = history.mentioning.latest("ScaledUpGroup", "MinSizeEnforced");
  return activeFault(history.related.latest("ProvisioningFailure"), request ?? history);
}

function explainUnregistered(history: SubjectHistory): Explanation {
  const { mentioning, related, subject, scenario, atMs } = history;
  const request = mentioning.latest("ScaledUpGroup", "MinSizeEnforced");
  if (!request || request.atMs > atMs) {
    const when = request ? `it will be asked for at ${formatDuration(request.atMs)}` : "it will replace a lost node";
    return { answer: `${subject.id} does not exist yet: ${when}.`, notes: present(quote("added", request, history)) };
  }
  const provisionMs = scenario.nodeGroups.find(({ name }) => name === subjectName(request.subject))?.provisionMs ?? 0;
  const failures = related.all().filter(({ action }) => action === "backoff" || action === "repair");
  const fault = birthFault(history);
  const isOnItsWay = request.atMs + provisionMs > atMs && !fault && failures.length === 0;
  const outlook = isOnItsWay
    ? `and is due to register at ${formatDuration(request.atMs + provisionMs)}`
    : "but has not registered";
  return {
    answer: `${subject.id} was asked for at ${formatDuration(request.atMs)}, ${outlook}.`,
    notes: present(...origin(history), fault, ...failures.map((decision) => quote("group", decision, history))),
  };
}

export function explainNode(history: SubjectHistory): Explanation {
  const status = history.signals.get("status");
  if (!status) return explainUnregistered(history);
  if (status.value === "absent") return explainRemoval(history, `went at ${formatDuration(status.sinceMs)}`);
  if (status.value === "draining") return explainRemoval(history, "is being removed");
  if (status.value !== "starting") return explainStay(history);
  const answer = `${history.subject.id} registered at ${formatDuration(status.sinceMs)}, and is not ready yet.`;
  const { verdict } = history;
  const judged = verdict?.decision.reason !== "NodeStarting" && quote("verdict", verdict?.decision, history);
  return {
    answer,
    notes: present(judged, ...origin(history), birthFault(history)),
  };
}
