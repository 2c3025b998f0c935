import type { Decision } from "../model/decision.js";
import { formatDuration } from "../model/duration.js";
import { subjectName } from "../model/subject.js";
import type { WorldDecision } from "../model/world-decisions.js";
import type { SubjectHistory, Note } from "./history.js";
import { describeWorldDecision } from "./world.js";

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
export function quote(
  topic: string,
  decision: Decision | null | undefined,
  { subject, describe }: SubjectHistory,
): Note | null {
  if (!decision) return null;
  const { atMs, from, to } = decision;
  const who =
    decision.subject === subject.name || decision.subject === "cluster" ? "" : ` ${subjectName(decision.subject)}`;
  const what = `${who}${from === to ? "" : ` ${from} → ${to}`}`;
  return { topic, text: `at ${formatDuration(atMs)}${what && `,${what}`}: ${describe(decision)}`, decision };
}

export function countOf({ signals }: SubjectHistory, field: string): number {
  return Number(signals.get(field)?.value ?? 0);
}

/** A fault from the scenario's events that has not ended by that time. */
export function activeFault(decision: WorldDecision | undefined, { atMs }: { atMs: number }): Note | null {
  const isActive = decision && "untilMs" in decision.details && (decision.details.untilMs ?? Infinity) > atMs;
  return isActive ? { topic: "fault", text: describeWorldDecision(decision), decision } : null;
}
