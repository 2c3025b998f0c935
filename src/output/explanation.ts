import { ALL_EXPLAINERS } from "../controllers/explainers.js";
import { formatDuration } from "../model/duration.js";
import type { Explanation } from "../wording/explanation.js";
import type { SubjectHistory } from "../wording/history.js";
import { withWorldNotes } from "../wording/workload-notes.js";
import { terminalText } from "./escape.js";
import { decisionJson, detailsJson } from "./json/decision.js";
import { JSON_VERSION } from "./json/writer.js";
import { alignLeft, hanging, widest, wrap } from "./terminal/columns.js";
import type { TerminalStyle } from "./terminal/style.js";

function explain(history: SubjectHistory): Explanation {
  for (const explainer of ALL_EXPLAINERS) {
    const explanation = explainer.explain(history);
    if (explanation) return withWorldNotes(explanation, history);
  }
  throw new Error(`no controller explains ${history.subject.name}`);
}

export function explanationLines(history: SubjectHistory, { paint, columns }: TerminalStyle): string[] {
  const { answer, notes } = explain(history);
  const width = widest(notes.map(({ topic }) => topic));
  return [
    ...wrap(terminalText(`At ${formatDuration(history.atMs)}, ${answer}`), columns).map((line) => paint.bold(line)),
    ...(notes.length > 0 ? [""] : []),
    ...notes.flatMap(({ topic, text }) =>
      hanging(`  ${paint.dim(alignLeft(topic, width))}  `, terminalText(text), columns),
    ),
  ];
}

export function explanationJson(history: SubjectHistory): object {
  const { subject, atMs, signals, blockers } = history;
  const { answer, notes, decision } = explain(history);
  const decisions = new Set([decision, ...notes.map((note) => note.decision)].filter((each) => each !== undefined));
  return {
    version: JSON_VERSION,
    subject: subject.name,
    at: atMs / 1000,
    answer,
    notes: notes.map(({ topic, text }) => ({ topic, text })),
    signals: Object.fromEntries([...signals].map(([field, { value }]) => [`${subject.name}.${field}`, value])),
    blockers: blockers.map(detailsJson),
    decisions: [...decisions].sort((a, b) => a.atMs - b.atMs).map(decisionJson),
  };
}
