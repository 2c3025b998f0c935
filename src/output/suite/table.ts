import type { ScenarioTest } from "../../analysis/suite/test-scenario.js";
import { listed } from "../../model/names.js";
import { counted } from "../../model/numbers.js";
import { terminalText } from "../escape.js";
import { drawTable, hanging, wrap } from "../terminal/columns.js";
import { problemLines } from "../terminal/expectations.js";
import { indented, narrowed, type TerminalStyle } from "../terminal/style.js";
import { describeChecks, describeSuite, hasPassed, isPassed, type SuiteOutcome } from "./outcome.js";
import { problemsOf } from "./problems.js";

function verdictRow(test: ScenarioTest, { paint }: TerminalStyle): string[] {
  const mark = isPassed(test) ? paint.green("✓") : paint.red("✗");
  return [`${mark} ${terminalText(test.file)}`, paint.dim(describeChecks(test))];
}

function failedLines(test: ScenarioTest, style: TerminalStyle): string[] {
  const { file, name } = test;
  const inner = narrowed(style);
  const heading = terminalText(name === file ? file : `${name} (${file})`);
  return [
    "",
    ...hanging(`${style.paint.red.bold("FAIL")} `, heading, style.columns),
    ...indented(problemsOf(test, narrowed(inner)).flatMap((problem) => problemLines(problem, inner))),
  ];
}

/** A line for each scenario, then every failure in full, then the count. */
export function suiteLines(outcome: SuiteOutcome, style: TerminalStyle): string[] {
  const { tests, skipped } = outcome;
  const { paint, columns } = style;
  const written = tests.filter(({ snapshot }) => snapshot.status === "written").length;
  const tally = describeSuite(outcome) + (written > 0 ? `; ${counted(written, "snapshot")} written` : "");
  const notRun = terminalText(`Not run, being bases, manifests or data: ${listed(skipped)}`);
  return [
    ...drawTable(
      tests.map((test) => verdictRow(test, style)),
      () => false,
    ),
    ...tests.filter((test) => !isPassed(test)).flatMap((test) => failedLines(test, style)),
    ...(tests.length > 0 ? [""] : []),
    ...(skipped.length > 0 ? wrap(notRun, columns).map((line) => paint.dim(line)) : []),
    (hasPassed(outcome) ? paint.green : paint.red)(tally),
  ];
}
