import type { Dossier } from "../../analysis/explain/dossier.js";
import type { Subject } from "../../analysis/explain/subject.js";
import { formatDuration } from "../../model/duration.js";
import { terminalText } from "../escape.js";
import { decisionJson } from "../json/decision.js";
import { JSON_VERSION } from "../json/writer.js";
import { alignLeft, hanging, widest, wrap } from "../terminal/columns.js";
import type { TerminalStyle } from "../terminal/style.js";
import type { Explanation } from "./explanation.js";
import { explainNodeGroup } from "./node-group.js";
import { explainNode } from "./node.js";
import { explainRunnerPool } from "./runner-pool.js";
import { explainWorkload } from "./workload.js";

const EXPLAINERS: Record<Subject["scope"], (dossier: Dossier) => Explanation> = {
  nodes: explainNode,
  nodeGroups: explainNodeGroup,
  workloads: explainWorkload,
  runners: explainRunnerPool,
};

export function explanationLines(dossier: Dossier, { paint, columns }: TerminalStyle): string[] {
  const { answer, notes } = EXPLAINERS[dossier.subject.scope](dossier);
  const width = widest(notes.map(({ topic }) => topic));
  return [
    ...wrap(terminalText(`At ${formatDuration(dossier.atMs)}, ${answer}`), columns).map((line) => paint.bold(line)),
    ...(notes.length > 0 ? [""] : []),
    ...notes.flatMap(({ topic, text }) =>
      hanging(`  ${paint.dim(alignLeft(topic, width))}  `, terminalText(text), columns),
    ),
  ];
}

export function explanationJson(dossier: Dossier): object {
  const { subject, atMs, signals } = dossier;
  const { answer, notes, decision } = EXPLAINERS[subject.scope](dossier);
  const decisions = new Set([decision, ...notes.map((note) => note.decision)].filter((each) => each !== undefined));
  return {
    version: JSON_VERSION,
    subject: subject.name,
    at: atMs / 1000,
    answer,
    notes: notes.map(({ topic, text }) => ({ topic, text })),
    signals: Object.fromEntries([...signals].map(([field, { value }]) => [`${subject.name}.${field}`, value])),
    decisions: [...decisions].sort((a, b) => a.atMs - b.atMs).map(decisionJson),
  };
}
