/** Control characters, line separators, and the marks that reorder text on screen. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;
const SHORT_ESCAPES = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

/** What GitHub Actions would take for a command in a job's log: `::` at the start of a line, `##[` anywhere. */
const LOG_COMMAND = /(?<=^\s*:):|(?<=##)\[/g;

function spelledOut(character: string): string {
  return SHORT_ESCAPES.get(character) ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line that shows every character it holds. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, spelledOut);
}

/** Users' text as one line that neither a terminal nor a CI log acts on. */
export function terminalText(text: string): string {
  const line = printable(text);
  return line.includes("::") || line.includes("##[") ? line.replace(LOG_COMMAND, spelledOut) : line;
}

/** As `terminalText`, for a message whose line breaks are meant. */
export function terminalLines(text: string): string {
  return text.split("\n").map(terminalText).join("\n");
}

const XML_ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** For element content and attribute values alike. */
export function xmlText(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => XML_ENTITIES[character] ?? character);
}

/** For a paragraph or a table cell of GitHub's Markdown. */
export function markdownText(text: string): string {
  return printable(text).replace(/[\\`*_[\]<>|&~#!$@]|(?<=:):|:(?=\/\/)|^[-+](?!\d)|^=/g, "\\$&");
}

type CsvValue = string | number | boolean | null;

function csvCell(value: CsvValue): string {
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : "";
  if (typeof value !== "string") return String(value ?? "");
  // A spreadsheet runs a cell that starts like a formula, unless an apostrophe marks it as text.
  const text = printable(value).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One line of CSV, with its line break. Null is an empty cell. */
export function csvRow(values: readonly CsvValue[]): string {
  return `${values.map(csvCell).join(",")}\n`;
}

/** For a reader with a limit. It cuts between characters. */
export function shortened(text: string, mostLength: number): string {
  return text.length <= mostLength ? text : `${text.slice(0, mostLength - 1).replace(/\p{Cs}$/u, "")}…`;
}
