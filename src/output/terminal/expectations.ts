import type { Failure } from "../../analysis/expectations/failures.js";
import type { ExpectationResult } from "../../analysis/expectations/result.js";
import { groupedBy } from "../../engine/collections.js";
import type { Position } from "../../model/diagnostics.js";
import { counted } from "../../model/numbers.js";
import { terminalText } from "../escape.js";
import { describeOutcome, describeSubject, describeWanted } from "../expectation-wording.js";
import { hanging } from "./columns.js";
import { decisionRow, fittingWidths, rowLines } from "./decision-rows.js";
import { indented, narrowed, type TerminalStyle } from "./style.js";

/** What was wanted, what happened and when, and the decisions just before. */
export function failureProblem({ result, position, decisionsBefore }: Failure, style: TerminalStyle): Problem {
  const { paint, columns } = style;
  const rows = decisionsBefore.map(decisionRow);
  const widths = fittingWidths(rows);
  const lead = rows.length > 0 ? "the decisions just before:" : "no decision had been made about it by then";
  const details = [
    ...hanging(paint.dim("wanted  "), terminalText(describeWanted(result)), columns),
    ...hanging(paint.dim("got     "), terminalText(describeOutcome(result)), columns),
    ...(result.atMs === null ? [] : [paint.dim(lead)]),
    ...indented(rows.flatMap((row) => rowLines(row, widths, narrowed(style)))),
  ];
  return { title: describeSubject(result), position, details };
}

/** Something that failed, for any medium: the title is plain text, and the details are escaped lines. */
export interface Problem {
  title: string;
  position: Position | null;
  details: readonly string[];
}

export function problemLines({ title, position, details }: Problem, { paint, columns }: TerminalStyle): string[] {
  const heading = hanging("✗ ", terminalText(title), columns).map((line) => paint.red(line));
  const place = position ? [paint.dim(terminalText([position.file, position.line].filter(Boolean).join(":")))] : [];
  return [...heading, ...indented([...place, ...details])];
}

/** The matches of one name with `*` share a line. */
function passLines(results: readonly ExpectationResult[], { paint, columns }: TerminalStyle): string[] {
  const written = groupedBy(results, ({ path, glob, signal }) => `${path} ${glob ?? signal}`);
  return [...written.values()].flatMap((matches) => {
    const passes = matches.filter(({ passed }) => passed);
    const [first] = passes;
    if (!first) return [];
    const share = passes.length < matches.length ? `${passes.length} of ` : "";
    const tally = first.glob === undefined ? "" : ` (${share}${counted(matches.length, "match", "matches")})`;
    const subject = describeSubject({ ...first, signal: first.glob ?? first.signal });
    return hanging(`${paint.green("✓")} `, terminalText(`${subject} is ${describeWanted(first)}${tally}`), columns);
  });
}

/** Those that hold come first, so that failures are what is left on the screen. */
export function expectationLines(
  results: readonly ExpectationResult[],
  failures: readonly Failure[],
  style: TerminalStyle,
): string[] {
  const { paint } = style;
  const inner = narrowed(style);
  const passes = results.filter(({ passed }) => passed);
  const tally = `${failures.length > 0 ? failures.length : passes.length} of ${results.length}`;
  return [
    `${paint.bold("Expectations")}  ${failures.length > 0 ? paint.red(`${tally} failed`) : paint.green(`${tally} met`)}`,
    ...indented(passLines(results, inner)),
    ...indented(failures.flatMap((failure) => problemLines(failureProblem(failure, narrowed(inner)), inner))),
  ];
}
