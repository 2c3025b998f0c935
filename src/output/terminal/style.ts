import type { ChalkInstance } from "chalk";

/** What the place that text goes to can show. */
export interface TerminalStyle {
  /** Changes nothing where colour is off. */
  paint: ChalkInstance;
  /** Infinity where lines are not to be wrapped. */
  columns: number;
}

const INDENT = "  ";

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => (line === "" ? line : INDENT + line));
}

/** The style of lines that will be `indented`. */
export function narrowed({ paint, columns }: TerminalStyle): TerminalStyle {
  return { paint, columns: columns - INDENT.length };
}
