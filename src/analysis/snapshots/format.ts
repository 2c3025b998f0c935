import { groupedBy } from "../../engine/collections.js";
import { InputError } from "../../model/diagnostics.js";
import { formatDuration, parseDuration } from "../../model/duration.js";
import type { Finding } from "../../model/finding.js";
import { scopeOf } from "../../model/subject.js";
import type { DecisionOutline } from "../divergence.js";
import type { SummaryFigure } from "../summary-figures.js";

const VERSION = 1;
const FINDINGS = "findings";
const HEADER = /^autoscale-sim snapshot, version ([1-9]\d*)$/;
/** Enough to show any change that matters, and few enough to hide the last bits of a sum. */
export const SIGNIFICANT_DIGITS = 7;

const NAME = String.raw`("(?:[^"\\]|\\["\\]|\\u[\da-f]{4})*"|[^\s"]+)`;
const NUMBER = String.raw`(-|-?\d+(?:\.\d+)?(?:e[-+]\d+)?)`;
const DECISION_LINE = new RegExp(String.raw`^(\S+) +${NAME} +(\S+) +(?:${NUMBER} +-> +${NUMBER} +)?(\S+)$`);
const FIGURE_LINE = new RegExp(`^${NAME} +${NUMBER}$`);

/** A snapshot as read, each entry with its line in the file. */
export interface Snapshot {
  decisions: (DecisionOutline & { line: number })[];
  figures: { name: string; value: number | null; line: number }[];
  /** As `findingName` gives them; null in a snapshot that does not record findings. */
  findings: ReadonlySet<string> | null;
  /** The line that ends the decisions. */
  summaryLine: number;
}

/** A name with anything unusual in it is a JSON string in ASCII, so that it cannot break or forge a line. */
function nameText(name: string): string {
  if (/^[\w./:@+-]+$/.test(name)) return name;
  const spelledOut = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${name.replace(/["\\]/g, "\\$&").replace(/[^ -~]/g, spelledOut)}"`;
}

function numberText(value: number | null): string {
  if (value === null) return "-";
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(SIGNIFICANT_DIGITS)));
}

/** The widths are fixed, so that a change to one line never moves the others. */
export function decisionLine({ atMs, subject, action, from, to, reason }: DecisionOutline): string {
  const counts = `${numberText(from).padStart(3)} -> ${numberText(to).padEnd(3)}`;
  const change = from === null && to === null ? " ".repeat(counts.length) : counts;
  return [formatDuration(atMs).padStart(9), nameText(subject).padEnd(24), action.padEnd(10), change, reason].join("  ");
}

export function findingName({ kind, subject }: Finding): string {
  return `${FINDINGS}.${kind}.${subject}`;
}

/** Findings are counted among the figures, so that a failure can tell the new ones. They never cause one. */
export function formatSnapshot(
  decisions: readonly DecisionOutline[],
  figures: readonly SummaryFigure[],
  findings: readonly Finding[] = [],
): string {
  const counts = [...groupedBy(findings, findingName)].map(([name, alike]) => ({ name, value: alike.length }));
  return [
    `autoscale-sim snapshot, version ${VERSION}`,
    "",
    "decisions:",
    ...decisions.map(decisionLine),
    "",
    "summary:",
    ...[...figures, { name: FINDINGS, value: findings.length }, ...counts].map(
      ({ name, value }) => `  ${nameText(name).padEnd(50)}  ${numberText(value)}`,
    ),
    "",
  ].join("\n");
}

function readName(text: string): string {
  return text.startsWith('"') ? String(JSON.parse(text.replace(/\p{Cc}/gu, "?"))) : text;
}

function readNumber(text = "-"): number | null {
  return text === "-" ? null : Number(text);
}

function readDecision(text: string): DecisionOutline | null {
  const [, time = "", subject = "", action = "", from, to, reason = ""] = DECISION_LINE.exec(text) ?? [];
  const atMs = parseDuration(time);
  if (atMs === null) return null;
  return { atMs, subject: readName(subject), action, from: readNumber(from), to: readNumber(to), reason };
}

function readFigure(text: string): { name: string; value: number | null } | null {
  const [, name, value] = FIGURE_LINE.exec(text) ?? [];
  return name === undefined ? null : { name: readName(name), value: readNumber(value) };
}

/** Throws if a later release wrote the text. Such a file is neither read nor overwritten. */
export function refuseNewerSnapshot(text: string, file: string): void {
  const version = Number(HEADER.exec(text.trimStart().split("\n", 1)[0]?.trim() ?? "")?.[1]);
  if (!(version > VERSION)) return;
  const message = `this snapshot has version ${version}, and this release knows only version ${VERSION}. Upgrade autoscale-sim.`;
  throw new InputError([{ position: { file, line: 1 }, message }]);
}

/** Blank lines, indentation and the kind of line break do not matter. */
export function parseSnapshot(text: string, file: string): Snapshot {
  refuseNewerSnapshot(text, file);
  const lines = text
    .split("\n")
    .map((content, index) => ({ content: content.trim(), line: index + 1 }))
    .filter(({ content }) => content !== "");
  const damaged = (wanted: string, line = lines.at(-1)?.line ?? 1): never => {
    const message = `the snapshot is damaged: expected ${wanted}. Restore it, or write it anew with simulate test --update.`;
    throw new InputError([{ position: { file, line }, message }]);
  };
  const [header, heading] = lines;
  if (!HEADER.test(header?.content ?? "")) damaged("its version line", header?.line);
  if (heading?.content !== "decisions:") damaged('"decisions:"', heading?.line);
  const split = lines.findIndex(({ content }) => content === "summary:");
  const summaryLine = lines[split]?.line ?? damaged('"summary:" before the end');
  if (split === lines.length - 1) damaged("figures after this line");
  const decisions = lines
    .slice(2, split)
    .map(({ content, line }) => ({ ...(readDecision(content) ?? damaged("a decision", line)), line }));
  const figures = lines
    .slice(split + 1)
    .map(({ content, line }) => ({ ...(readFigure(content) ?? damaged("a figure and its value", line)), line }));
  const findings = new Set(figures.flatMap(({ name }) => (scopeOf(name) === FINDINGS ? name : [])));
  return {
    decisions,
    figures: figures.filter(({ name }) => !findings.has(name)),
    findings: findings.size > 0 ? findings : null,
    summaryLine,
  };
}
