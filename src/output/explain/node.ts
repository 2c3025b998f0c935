import type { Dossier } from "../../analysis/explain/dossier.js";
import { groupOfNode } from "../../analysis/explain/subject.js";
import type { Decision } from "../../model/decision.js";
import { formatDuration } from "../../model/duration.js";
import { subjectName } from "../../model/subject.js";
import { describeDecision } from "../wording/decision.js";
import { blockerMend } from "../wording/mends.js";
import { counted, percent } from "../../wording/numbers.js";
import { activeFault, countOf, type Explanation, type Note, present, quote, standstill } from "./explanation.js";

function mendFor(decision: Decision): string | null {
  if (decision.reason === "BlockedByPod") return blockerMend(decision.details);
  if (decision.reason !== "NotUnderutilized" || !decision.details.onlyDaemonSets) return null;
  return "Set ignore-daemonsets-utilization, or the group's options.ignoreDaemonSetsUtilization.";
}

function origin(dossier: Dossier): Note[] {
  const { naming, own, signals } = dossier;
  const request = naming.latest("ScaledUpGroup", "MinSizeEnforced");
  const ready = own.latest("NodeReady");
  if (request || ready)
    return present(quote("added", request, dossier), quote(request ? "ready" : "added", ready, dossier));
  const isReplacement = own.latest("NodeStarting") !== undefined || signals.get("status")?.value === "starting";
  const isListed = dossier.scenario.nodes.some(({ name }) => name === dossier.subject.id);
  return [
    {
      topic: "added",
      text: isReplacement && !isListed ? "by the cloud, in place of a lost node" : "it was there at 0s",
    },
  ];
}

function state(dossier: Dossier): Note {
  const { signals, scenario, subject } = dossier;
  const group = groupOfNode(scenario, subject.id);
  const utilization = signals.get("utilization")?.value;
  const parts = [
    String(signals.get("status")?.value),
    group === null ? "in no group" : `in group ${group}`,
    counted(countOf(dossier, "pods"), "pod"),
    typeof utilization === "number" && `utilization ${percent(utilization, 1)}`,
  ];
  return { topic: "now", text: parts.filter(Boolean).join(", ") };
}

/** The scale-up whose pause holds the node back, or is likely to once its own timer has run out. */
function pause(dossier: Dossier, { details }: Decision): Note | null {
  const { around, scenario, subject } = dossier;
  const scaleUp = around.latest("ScaledUpGroup");
  const flags = scenario.clusterAutoscaler;
  if (!scaleUp || !flags) return null;
  const pauseMs = flags["scale-down-delay-after-add"];
  const applies = !flags["scale-down-delay-type-local"] || scaleUp.details.chosen === groupOfNode(scenario, subject.id);
  const isCause = "after" in details && details.after === "add" && details.sinceMs === scaleUp.atMs;
  if (!isCause && !(applies && "dueAtMs" in details && scaleUp.atMs + pauseMs > details.dueAtMs)) return null;
  const text = `${scaleUp.details.chosen} grew at ${formatDuration(scaleUp.atMs)}, and scale-down-delay-after-add then allows no removal until ${formatDuration(scaleUp.atMs + pauseMs)}`;
  return { topic: "pause", text, decision: scaleUp };
}

function explainStay(dossier: Dossier): Explanation {
  const { subject, verdict, own } = dossier;
  const failure = own.latest("NodeFailed", "NodeRecovered");
  const history = present(
    quote("drain", own.latest("ScaleDownFailed"), dossier),
    quote("fault", failure, dossier),
    ...origin(dossier),
  );
  const stopped = standstill(dossier);
  if (stopped || !verdict) {
    const why = stopped?.text ?? "Cluster Autoscaler has not looked at it yet";
    return { answer: `${subject.id} stays: ${why}.`, decision: stopped?.decision, notes: [state(dossier), ...history] };
  }
  const { decision, sinceMs } = verdict;
  const { details } = decision;
  const mend = mendFor(decision);
  const unneeded = own.latest("NodeEmpty", "NodeUnderutilized");
  const isUnneeded = dossier.signals.get("unneeded")?.value === true;
  const recheck =
    "recheckAtMs" in details ? `; the autoscaler looks again at ${formatDuration(details.recheckAtMs)}` : "";
  return {
    answer: `${subject.id} ${decision.action === "keep" ? "" : "is "}${describeDecision(decision)}.`,
    decision,
    notes: present(
      state(dossier),
      isUnneeded ? quote("timer", unneeded, dossier) : { topic: "since", text: `${formatDuration(sinceMs)}${recheck}` },
      pause(dossier, decision),
      ...history,
      mend !== null && { topic: "try", text: mend },
    ),
  };
}

function removalSteps(dossier: Dossier): Note[] {
  const { own, naming } = dossier;
  const drain = own.latest("NodeEmpty", "NodeUnderutilized");
  const inDrain = (decision: Decision | undefined): Decision | null =>
    decision && drain && decision.atMs >= drain.atMs ? decision : null;
  return present(
    quote("evicted", inDrain(own.latest("PodsEvicted")), dossier),
    quote("refused", inDrain(own.latest("EvictionRefused")), dossier),
    quote("deleted", naming.latest("NodeDeleted"), dossier),
  );
}

function explainRemoval(dossier: Dossier, lead: string): Explanation {
  const { own, naming, subject } = dossier;
  const lost = own.latest("NodeLost");
  if (lost) {
    const notes = present(quote("replaced", naming.latest("NodeReady"), dossier), ...origin(dossier));
    return {
      answer: `${subject.id} ${lead}: a nodeLoss event took it; it was ${describeDecision(lost)}.`,
      decision: lost,
      notes,
    };
  }
  const decision = own.latest("NodeEmpty", "NodeUnderutilized");
  const notes = [...removalSteps(dossier), ...origin(dossier)];
  if (decision?.action !== "drain") {
    const kept = dossier.verdict && quote("verdict", dossier.verdict.decision, dossier);
    const repair = quote("group", dossier.around.latest("DeleteUnregistered", "DeleteFailedInstances"), dossier);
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
function birthFault(dossier: Dossier): Note | null {
  const request = dossier.naming.latest("ScaledUpGroup", "MinSizeEnforced");
  return activeFault(dossier.around.latest("ProvisioningFailure"), request ?? dossier);
}

function explainUnregistered(dossier: Dossier): Explanation {
  const { naming, around, subject, scenario, atMs } = dossier;
  const request = naming.latest("ScaledUpGroup", "MinSizeEnforced");
  if (!request || request.atMs > atMs) {
    const when = request ? `it will be asked for at ${formatDuration(request.atMs)}` : "it will replace a lost node";
    return { answer: `${subject.id} does not exist yet: ${when}.`, notes: present(quote("added", request, dossier)) };
  }
  const provisionMs = scenario.nodeGroups.find(({ name }) => name === subjectName(request.subject))?.provisionMs ?? 0;
  const failures = around.all().filter(({ action }) => action === "backoff" || action === "repair");
  const fault = birthFault(dossier);
  const isOnItsWay = request.atMs + provisionMs > atMs && !fault && failures.length === 0;
  const outlook = isOnItsWay
    ? `and is due to register at ${formatDuration(request.atMs + provisionMs)}`
    : "but has not registered";
  return {
    answer: `${subject.id} was asked for at ${formatDuration(request.atMs)}, ${outlook}.`,
    notes: present(...origin(dossier), fault, ...failures.map((decision) => quote("group", decision, dossier))),
  };
}

export function explainNode(dossier: Dossier): Explanation {
  const status = dossier.signals.get("status");
  if (!status) return explainUnregistered(dossier);
  if (status.value === "absent") return explainRemoval(dossier, `went at ${formatDuration(status.sinceMs)}`);
  if (status.value === "draining") return explainRemoval(dossier, "is being removed");
  if (status.value !== "starting") return explainStay(dossier);
  const answer = `${dossier.subject.id} registered at ${formatDuration(status.sinceMs)}, and is not ready yet.`;
  const { verdict } = dossier;
  const judged = verdict?.decision.reason !== "NodeStarting" && quote("verdict", verdict?.decision, dossier);
  return {
    answer,
    notes: present(judged, ...origin(dossier), birthFault(dossier)),
  };
}
