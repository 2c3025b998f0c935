import { Chalk } from "chalk";
import { snapshotFileOf } from "../../analysis/snapshots/location.js";
import type { ScenarioTest } from "../../analysis/suite/test-scenario.js";
import { terminalLines } from "../escape.js";
import { wrap } from "../terminal/columns.js";
import { failureProblem, type Problem, problemLines } from "../terminal/expectations.js";
import type { TerminalStyle } from "../terminal/style.js";
import { mismatchLines } from "./mismatch.js";

const PLAIN: TerminalStyle = { paint: new Chalk({ level: 0 }), columns: Infinity };
const HOW_TO_CHECK =
  "It has neither expectations nor a snapshot. Add an expect list, or record a snapshot with simulate test --update. " +
  "If it is not meant to be a test, start its name with _.";

/** Everything that is wrong with one scenario, for every medium alike. */
export function problemsOf({ file, status, errors, failures, snapshot }: ScenarioTest, style = PLAIN): Problem[] {
  const paragraphs = (text: string): string[] =>
    terminalLines(text)
      .split("\n")
      .flatMap((line) => wrap(line, style.columns));
  const problems: Problem[] = [
    ...errors.map(({ position, message }) => ({
      title: "bad input",
      position: position ?? { file },
      details: paragraphs(message),
    })),
    ...failures.map((failure) => failureProblem(failure, style)),
  ];
  if (status === "unchecked") {
    problems.push({ title: "nothing is checked", position: { file, line: 1 }, details: paragraphs(HOW_TO_CHECK) });
  }
  if (snapshot.status === "differs") {
    problems.push({
      title: "the run differs from its snapshot",
      position: { file: snapshotFileOf(file), line: snapshot.mismatch.line },
      details: mismatchLines(snapshot, style),
    });
  }
  return problems;
}

/** As the terminal shows them, without colour or wrapping. */
export function plainProblemLines(test: ScenarioTest): string[] {
  return problemsOf(test).flatMap((problem) => problemLines(problem, PLAIN));
}
