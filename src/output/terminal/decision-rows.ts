import { describeDecision } from "../../controllers/explainers.js";
import type { Decision } from "../../model/decision.js";
import { formatDuration } from "../../model/duration.js";
import { subjectName } from "../../model/subject.js";
import { terminalText } from "../escape.js";
import { alignLeft, alignRight, hanging, widest, widthOf, wrap } from "./columns.js";
import type { TerminalStyle } from "./style.js";

/** With less room than this beside the columns, a message reads better on lines of its own. */
const MIN_MESSAGE_WIDTH = 32;

const TROUBLE = new Set<Decision["action"]>(["fail", "fail-job", "fault", "backoff", "abort", "no-scale-up"]);

const SHORT_ACTIONS: Partial<Record<Decision["action"], string>> = {
  "node-ready": "ready",
  "no-scale-up": "no node",
  "delete-pods": "delete",
};

/** The cells of one row, escaped but not yet coloured. */
export interface TimelineRow {
  time: string;
  source: string;
  subject: string;
  change: string;
  message: string;
  tone: "up" | "down" | "trouble" | "plain" | "faint";
}

export type RowWidths = Record<"time" | "source" | "subject" | "change", number>;

/** `4 → 8`; for a decision that moves no count, its action. */
function changeOf({ from, to, action }: Decision): string {
  if (from !== null && to !== null && from !== to) return `${from} → ${to}`;
  return action === "hold" ? `hold ${to ?? ""}`.trimEnd() : (SHORT_ACTIONS[action] ?? action);
}

function toneOf({ from, to, action, routine }: Decision): TimelineRow["tone"] {
  if (routine) return "faint";
  if (TROUBLE.has(action)) return "trouble";
  if (from === null || to === null || from === to) return "plain";
  return to > from ? "up" : "down";
}

export function decisionRow(decision: Decision): TimelineRow {
  return {
    time: formatDuration(decision.atMs),
    source: decision.controller,
    subject: terminalText(subjectName(decision.subject)),
    change: changeOf(decision),
    message: terminalText(describeDecision(decision)),
    tone: toneOf(decision),
  };
}

export function fittingWidths(rows: readonly TimelineRow[]): RowWidths {
  const of = (cell: keyof RowWidths): number => widest(rows.map((row) => row[cell]));
  return { time: of("time"), source: of("source"), subject: of("subject"), change: of("change") };
}

export function rowLines(row: TimelineRow, widths: RowWidths, { paint, columns }: TerminalStyle): string[] {
  const { green, cyan, red, dim, bold } = paint;
  const tint = { up: green, down: cyan, trouble: red, plain: String, faint: dim }[row.tone];
  const isFaint = row.tone === "faint";
  const time = alignRight(row.time, widths.time);
  const source = alignLeft(row.source, widths.source);
  const subject = alignLeft(row.subject, widths.subject);
  const change = alignLeft(row.change, widths.change);
  const lead = `${time}  ${dim(source)}  ${(isFaint ? dim : bold)(subject)}  ${tint(change)}  `;
  const indent = " ".repeat(widths.time + 4);
  const lines =
    columns === Infinity || columns - widthOf(lead) >= MIN_MESSAGE_WIDTH
      ? hanging(lead, row.message, columns)
      : [lead.trimEnd(), ...wrap(row.message, columns - indent.length).map((line) => indent + line)];
  return isFaint ? lines.map((line) => dim(line)) : lines;
}
