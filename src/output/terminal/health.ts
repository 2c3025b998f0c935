import type { Health } from "../../controllers/hpa/model/spec.js";
import { terminalText } from "../escape.js";
import { drawTable, hanging } from "./columns.js";
import type { TerminalStyle } from "./style.js";

export interface HealthRow extends Health {
  name: string;
  namespace: string;
}

const COLOURS = { Healthy: "green", Progressing: "blue", Degraded: "red", Unknown: "yellow" } as const;

export function healthLines(rows: readonly HealthRow[], { paint, columns }: TerminalStyle): string[] {
  // The mark keeps the padding of the last real column, so that the messages line up.
  const mark = "|";
  const [heading = "", ...leads] = drawTable(
    [
      ["namespace", "name", "health", mark],
      ...rows.map(({ namespace, name, status }) => [
        terminalText(namespace),
        terminalText(name),
        paint[COLOURS[status]](status),
        mark,
      ]),
    ],
    () => false,
  ).map((line) => line.slice(0, -mark.length));
  const lines = rows.flatMap(({ message }, index) => hanging(leads[index] ?? "", terminalText(message), columns));
  return [paint.dim(`${heading}message`), ...lines.map((line) => line.trimEnd())];
}
