import type { Dossier } from "../../analysis/explain/dossier.js";
import type { Decision } from "../../model/decision.js";
import { formatDuration } from "../../model/duration.js";
import { subjectName } from "../../model/subject.js";
import { describeDecision } from "../wording/decision.js";

/** One line under the answer. */
export interface Note {
  topic: string;
  text: string;
  /** The record that it rests on. */
  decision?: Decision;
}

export interface Explanation {
  answer: string;
  notes: Note[];
  /** The record that the answer rests on, if no note has it. */
  decision?: Decision | undefined;
}

/** Leaves out the notes that have nothing to say. */
export function present(...notes: (Note | false | null | undefined)[]): Note[] {
  return notes.filter((note) => note !== false && note !== null && note !== undefined);
}

/** A decision in its usual words, with its time and any change of count. It names its subject if that is another. */
export function quote(topic: string, decision: Decision | null | undefined, { subject }: Dossier): Note | null {
  if (!decision) return null;
  const { atMs, from, to } = decision;
  const who =
    decision.subject === subject.name || decision.subject === "cluster" ? "" : ` ${subjectName(decision.subject)}`;
  const what = `${who}${from === to ? "" : ` ${from} → ${to}`}`;
  return { topic, text: `at ${formatDuration(atMs)}${what && `,${what}`}: ${describeDecision(decision)}`, decision };
}

export function countOf({ signals }: Dossier, field: string): number {
  return Number(signals.get(field)?.value ?? 0);
}

/** A fault from the scenario's events that has not ended by that time. */
export function activeFault(decision: Decision | undefined, { atMs }: { atMs: number }): Note | null {
  const isActive = decision && "untilMs" in decision.details && (decision.details.untilMs ?? Infinity) > atMs;
  return isActive ? { topic: "fault", text: describeDecision(decision), decision } : null;
}

/** Why Cluster Autoscaler does nothing at all; null while it works. */
export function standstill({ scenario, around }: Dossier): Pick<Note, "text" | "decision"> | null {
  if (scenario.clusterAutoscaler === null) return { text: "Cluster Autoscaler is turned off" };
  const decision = around.latest("ClusterHealthy", "ClusterUnhealthy", "NoReadyNodes");
  if (!decision || decision.reason === "ClusterHealthy") return null;
  return { text: `Cluster Autoscaler has stopped (${describeDecision(decision)})`, decision };
}
