import { describeDecision } from "../../controllers/explainers.js";
import type { Decision } from "../../model/decision.js";
import { listed } from "../../model/names.js";
import { printable } from "../escape.js";
import { BUDGET } from "./budget.js";
import type { DecisionSample } from "./decision-sample.js";
import { interner, splitMessage, toGaps } from "./packing.js";
import type { Log, LogRow } from "./page-data.js";

function packLog(decisionsByRun: readonly Decision[][]): Log {
  const entries = decisionsByRun
    .flatMap((decisions, run) => decisions.map((decision) => ({ decision, run })))
    .sort((a, b) => a.decision.atMs - b.decision.atMs);
  const gaps = toGaps(entries.map(({ decision }) => decision.atMs));
  const kinds = interner<Log["kinds"][number]>((kind) => Object.values(kind).join(" "));
  const subjects = interner<string>(String);
  const templates = interner<string>(String);
  const rows = entries.map(({ decision, run }, index): LogRow => {
    const { controller, action, reason, subject, from, to } = decision;
    // Spelling a control character out adds digits, so it comes before the split.
    const { template, numbers } = splitMessage(printable(describeDecision(decision)));
    const kind = kinds.indexOf({ run, controller, action, reason });
    return [gaps[index] ?? 0, kind, subjects.indexOf(subject), from, to, templates.indexOf(template), numbers];
  });
  return { kinds: kinds.items, subjects: subjects.items, templates: templates.items, rows };
}

/** The decisions of one or more runs in time order, as many as fit. */
export function buildLog(samples: readonly DecisionSample[], rows = BUDGET.logRows): { log: Log; notes: string[] } {
  const taken = samples.map((sample) => sample.take(Math.floor(rows / samples.length)));
  const log = packLog(taken.map(({ decisions }) => decisions));
  const excess = Buffer.byteLength(JSON.stringify(log)) / BUDGET.logBytes;
  if (excess > 1) return buildLog(samples, Math.floor((0.95 * log.rows.length) / excess));
  const thinned = [...new Set(taken.flatMap(({ thinnedKinds }) => thinnedKinds))];
  if (thinned.length === 0) return { log, notes: [] };
  const total = samples.reduce((sum, { count }) => sum + count, 0);
  const note =
    `The log and the marks on the charts hold ${log.rows.length} of ${total} decisions. ` +
    `These kinds are an evenly spaced sample, and all others are complete: ${listed(thinned, 12)}. ` +
    "--format ndjson prints every decision.";
  return { log, notes: [note] };
}
