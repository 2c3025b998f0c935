import { Chalk } from "chalk";
import type { TerminalStyle } from "../output/terminal/style.js";

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && process.env.TERM !== "dumb";
}

/** Colour only on a terminal. Elsewhere lines are left whole, for grep, unless COLUMNS is set. */
export function terminalStyle(stream: NodeJS.WriteStream = process.stdout): TerminalStyle {
  const coloured = isTerminal(stream) && !process.env.NO_COLOR;
  const columns = stream.isTTY ? stream.columns : Number(process.env.COLUMNS);
  return { paint: new Chalk({ level: coloured ? 1 : 0 }), columns: columns > 0 ? columns : Infinity };
}
