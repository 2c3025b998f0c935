import type { SignalValue } from "../../../engine/track.js";
import { formatDuration } from "../../../model/duration.js";
import { listed } from "../../../model/names.js";
import { counted, percent } from "../../../model/numbers.js";
import { activeFault, countOf, type Explanation, present, quote } from "../../../wording/explanation.js";
import type { Note, SubjectHistory } from "../../../wording/history.js";
import { lasting } from "../../../wording/phrases.js";
import { KEPT_BY_KARPENTER_REASONS } from "../model/decisions.js";
import type { NodePoolSpec } from "../model/spec.js";
import { gateFix } from "./fixes.js";
import { describeGate, gateOf } from "./gates.js";
import { describeFunnel, describeMachine, describePurpose } from "./wording.js";

function origin(history: SubjectHistory): Note[] {
  const { mentioning, about } = history;
  const launch = mentioning.latest("Launched");
  if (!launch) return [{ topic: "added", text: "it was there at 0s" }];
  const { atMs, details } = launch;
  return present(
    {
      topic: "added",
      text: `at ${formatDuration(atMs)}, as ${describeMachine(details)}, ${describePurpose(details)}`,
      decision: launch,
    },
    { topic: "its type", text: describeFunnel(details) },
    quote("ready", about.latest("NodeReady"), history),
  );
}

/** The longest first. */
function timeByGate({ verdict, earlierVerdictsMs, atMs }: SubjectHistory): Note | null {
  const times = new Map(earlierVerdictsMs);
  if (verdict) times.set(verdict.decision.reason, (times.get(verdict.decision.reason) ?? 0) + atMs - verdict.sinceMs);
  const gates = [...times].filter(([reason, timeMs]) => Object.hasOwn(KEPT_BY_KARPENTER_REASONS, reason) && timeMs > 0);
  const parts = gates.sort(([, a], [, b]) => b - a).map(([reason, timeMs]) => `${lasting(timeMs)} by ${reason}`);
  return parts.length > 0 ? { topic: "kept for", text: parts.join(", ") } : null;
}

function state(history: SubjectHistory, pool: string): Note {
  const value = (field: string): SignalValue | undefined => history.signals.get(field)?.value;
  const utilization = value("utilization");
  const parts = [
    value("status"),
    `in pool ${pool}`,
    `${value("capacityType")} ${value("instanceType") ?? "machine"}`,
    counted(countOf(history, "pods"), "pod"),
    typeof utilization === "number" && `utilization ${percent(utilization, 1)}`,
  ];
  return { topic: "now", text: parts.filter(Boolean).join(", ") };
}

function explainStay(history: SubjectHistory, pool: string): Explanation {
  const { subject, verdict, about, mentioning, signals } = history;
  const gates = history.blockers.flatMap((blocker) => (blocker.controller === "karpenter" ? blocker : []));
  const decision = verdict?.decision;
  const kept = decision?.controller === "karpenter" && decision.action === "keep" ? gateOf(decision) : undefined;
  // A gate that still holds has newer numbers than the loop's last pass.
  const gate = gates.find(({ reason }) => reason === kept?.reason) ?? kept;
  const isChosen = signals.get("unneeded")?.value === true;
  const why = gate ? describeGate(gate) : "Karpenter has not looked at it yet";
  const fixes = new Set([...(gate ? [gate] : []), ...gates].flatMap((each) => gateFix(each, pool) ?? []));
  return {
    answer: isChosen
      ? `${subject.id} has been chosen to go, and Karpenter checks that again after 15s.`
      : `${subject.id} stays: ${why}.`,
    decision,
    notes: present(
      ...gates.filter((each) => each !== gate).map((each) => ({ topic: "also", text: describeGate(each) })),
      state(history, pool),
      timeByGate(history),
      quote("drift", about.latest("DriftDetected"), history),
      quote("last try", mentioning.latest("ConsolidationRejected", "DisruptionAbandoned"), history),
      quote("fault", about.latest("NodeFailed", "NodeRecovered"), history),
      ...origin(history),
      ...[...fixes].map((text) => ({ topic: "try", text })),
    ),
  };
}

function explainRemoval(history: SubjectHistory, lead: string): Explanation {
  const { subject, about, mentioning } = history;
  const forced = about.latest("Expired", "SpotInterrupted", "RegistrationTimedOut", "AboveReplicas", "NodeLost");
  const command = mentioning.latest("Empty", "Underutilized", "Drifted");
  const decision = forced ?? command;
  const why = decision
    ? `at ${formatDuration(decision.atMs)}, ${forced ? "it was " : ""}${history.describe(decision)}`
    : "its replacement could not be launched";
  const drain = about.latest("DisruptionTerminating");
  return {
    answer: `${subject.id} ${lead}: ${why}.`,
    decision,
    notes: present(
      !forced &&
        !drain &&
        command && {
          topic: "waiting",
          text: `its drain begins when ${listed(command.details.replacements.map(({ node }) => node))} is initialized`,
        },
      quote("drift", about.latest("DriftDetected"), history),
      quote("drain", drain, history),
      quote("evicted", about.latest("Evicted"), history),
      quote("held", about.latest("FailedDraining"), history),
      quote("deleted", about.latest("Terminated"), history),
      timeByGate(history),
      ...origin(history),
    ),
  };
}

function explainUnregistered(history: SubjectHistory, { provisionMs }: NodePoolSpec): Explanation {
  const { mentioning, related, about, subject, atMs } = history;
  const request = mentioning.latest("Launched", "InsufficientCapacity");
  if (!request || request.atMs > atMs) {
    return {
      answer: `${subject.id} does not exist yet${request ? `: it will be asked for at ${formatDuration(request.atMs)}` : ""}.`,
      notes: present(quote("added", request, history)),
    };
  }
  if (request.reason === "InsufficientCapacity")
    return { answer: `${subject.id} was never launched: ${history.describe(request)}.`, decision: request, notes: [] };
  if (about.latest("Terminated")) return explainRemoval(history, "never registered");
  const fault = activeFault(related.latest("ProvisioningFailure"), request);
  const dueMs = request.atMs + provisionMs;
  const outlook = dueMs > atMs ? `and is due to register at ${formatDuration(dueMs)}` : "but has not registered";
  return {
    answer: `${subject.id} was launched at ${formatDuration(request.atMs)}, ${outlook}.`,
    notes: present(...origin(history), fault),
  };
}

export function explainClaim(history: SubjectHistory, pool: NodePoolSpec): Explanation {
  const status = history.signals.get("status");
  if (!status) return explainUnregistered(history, pool);
  if (status.value === "absent") return explainRemoval(history, `went at ${formatDuration(status.sinceMs)}`);
  if (status.value === "draining") return explainRemoval(history, "is being removed");
  if (status.value !== "starting") return explainStay(history, pool.name);
  const answer = `${history.subject.id} registered at ${formatDuration(status.sinceMs)}, and is not ready yet.`;
  return {
    answer,
    notes: present(
      ...origin(history),
      activeFault(history.related.latest("ProvisioningFailure"), history.mentioning.latest("Launched") ?? history),
    ),
  };
}
