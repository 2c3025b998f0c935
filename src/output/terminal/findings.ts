import type { Finding } from "../../model/finding.js";
import { terminalText } from "../escape.js";
import { hanging } from "./columns.js";
import type { TerminalStyle } from "./style.js";

export function findingLines(
  findings: readonly Finding[],
  { paint, columns }: TerminalStyle,
  heading = "Findings",
): string[] {
  const part = (label: string, text: string): string[] =>
    text === "" ? [] : hanging(`    ${paint.dim(label.padEnd(6))}`, terminalText(text), columns);
  return [
    paint.bold(heading),
    ...findings.flatMap(({ title, evidence, cost, suggestion }, index) => [
      ...(index > 0 ? [""] : []),
      ...hanging("  ! ", terminalText(title), columns).map((line) => paint.yellow(line)),
      ...part("seen", evidence),
      ...part("cost", cost),
      ...part("try", suggestion),
    ]),
  ];
}
