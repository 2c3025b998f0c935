import { printable } from "../output/escape.js";
import { wrap } from "../output/terminal/columns.js";

export type Value = string | number | boolean | null | undefined | readonly Value[] | { readonly [key: string]: Value };

const COMMENT_COLUMNS = 100;
const NEEDS_NO_QUOTES = /^(?!(?:null|true|false)$)(?:\.{0,2}\/|[a-z_])[\w./-]*$|^\d[\d.]*(?:[smh]|[KMGT]i)$/i;

/** A value on one line, in YAML's flow style. Keys whose value is undefined are left out. */
export function flow(value: Value): string {
  if (typeof value === "string") return NEEDS_NO_QUOTES.test(value) ? value : printable(JSON.stringify(value));
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
  return `{ ${entries.map(([key, entry]) => `${flow(key)}: ${flow(entry)}`).join(", ")} }`;
}

export function comment(text: string, indent = ""): string[] {
  return wrap(printable(text), COMMENT_COLUMNS - indent.length - 2).map((line) => `${indent}# ${line}`);
}

export function joinSections(sections: readonly (readonly string[])[]): string {
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

/** Four digits say all that a guess or a fit knows. */
export function significant(value: number): number {
  return Number(value.toPrecision(4));
}
