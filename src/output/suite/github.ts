import type { ScenarioTest } from "../../analysis/suite/test-scenario.js";
import { renderDocument, type Cell } from "../document.js";
import { markdownText, printable, xmlText } from "../escape.js";
import type { Problem } from "../terminal/expectations.js";
import { describeChecks, describeSuite, isPassed, ORPHAN_ADVICE, type SuiteOutcome } from "./outcome.js";
import { plainProblemLines, problemsOf } from "./problems.js";

/** GitHub drops a job summary of over 1 MiB, so a large suite shows this many rows and failures; the log has all. */
const MOST_ROWS = 500;
const MOST_DETAILED = 50;

function percentEncoded(text: string, special: RegExp): string {
  return text.replace(special, (character) => encodeURIComponent(character));
}

function annotation(level: "error" | "warning", problem: Problem, inRepository: (file: string) => string): string {
  const { position, title, details } = problem;
  const properties = Object.entries({ file: position && inRepository(position.file), line: position?.line, title })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${percentEncoded(printable(String(value)), /[%:,]/g)}`);
  return `::${level} ${properties.join(",")}::${percentEncoded(details.join("\n"), /[%\r\n]/g)}`;
}

/** Workflow commands that put each failure beside its line. `inRepository` gives a file's path from the checkout's root. */
export function annotationLines({ tests, orphans }: SuiteOutcome, inRepository: (file: string) => string): string[] {
  const problems = tests.flatMap((test) =>
    problemsOf(test).map((problem) => ({ ...problem, title: `${test.name}: ${problem.title}` })),
  );
  const strays = orphans.map((file) => ({ title: "stray snapshot", position: { file }, details: [ORPHAN_ADVICE] }));
  return [
    ...problems.map((problem) => annotation("error", problem, inRepository)),
    ...strays.map((problem) => annotation("warning", problem, inRepository)),
  ];
}

function tableRow(test: ScenarioTest): Cell[] {
  return [isPassed(test) ? "passed" : { text: "failed", tone: "bold" }, test.name, test.file, describeChecks(test)];
}

function failureSection(test: ScenarioTest): string[] {
  return [`### ${markdownText(test.name)}`, "", `<pre>${plainProblemLines(test).map(xmlText).join("\n")}</pre>`, ""];
}

/** Markdown for the run's page: failures first. */
export function jobSummary(outcome: SuiteOutcome): string {
  const failed = outcome.tests.filter((test) => !isPassed(test));
  const rows = [...failed, ...outcome.tests.filter(isPassed)];
  const isCut = rows.length > MOST_ROWS || failed.length > MOST_DETAILED;
  return [
    `## Autoscaling scenarios: ${describeSuite(outcome)}`,
    "",
    ...renderDocument(
      [
        {
          kind: "table",
          head: ["Result", "Scenario", "File", "Checks"],
          rows: rows.slice(0, MOST_ROWS).map(tableRow),
          numeric: null,
        },
      ],
      null,
    ),
    "",
    ...failed.slice(0, MOST_DETAILED).flatMap(failureSection),
    ...outcome.orphans.map((file) => `- ${markdownText(file)}: ${ORPHAN_ADVICE}`),
    ...(isCut ? ["", "The rest is in the job's log."] : []),
    "",
  ].join("\n");
}
