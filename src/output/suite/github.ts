import type { ScenarioTest } from "../../analysis/suite/test-scenario.js";
import { type Cell, renderDocument } from "../document.js";
import { markdownText, printable, shortened, xmlText } from "../escape.js";
import type { Problem } from "../terminal/expectations.js";
import { describeChecks, describeSuite, isPassed, ORPHAN_ADVICE, type SuiteOutcome } from "./outcome.js";
import { plainProblemLines, problemsOf } from "./problems.js";

/** GitHub drops a job summary of over 1 MiB, and shows ten annotations of a level for one step. The log has all. */
const MOST_SUMMARY_BYTES = 900_000;
const MOST_ANNOTATIONS = 10;
const MOST_ROWS = 500;
const MOST_DETAILED = 50;
const MOST_CHARACTERS = { title: 255, message: 4000, section: 20_000 };

const IN_THE_LOG = "The rest is in the job's log.";

function percentEncoded(text: string, special: RegExp): string {
  return text.replace(special, (character) => encodeURIComponent(character));
}

function annotation(level: "error" | "warning", problem: Problem, inRepository: (file: string) => string): string {
  const { position, title, details } = problem;
  const properties = Object.entries({
    file: position && inRepository(position.file),
    line: position?.line,
    title: shortened(title, MOST_CHARACTERS.title),
  })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${percentEncoded(printable(String(value)), /[%:,]/g)}`);
  return `::${level} ${properties.join(",")}::${percentEncoded(shortened(details.join("\n"), MOST_CHARACTERS.message), /[%\r\n]/g)}`;
}

function firstFew(problems: readonly Problem[]): readonly Problem[] {
  if (problems.length <= MOST_ANNOTATIONS) return problems;
  const shown = problems.slice(0, MOST_ANNOTATIONS - 1);
  return [...shown, { title: `${problems.length - shown.length} more`, position: null, details: [IN_THE_LOG] }];
}

/** Workflow commands that put each failure beside its line. `inRepository` gives a file's path from the checkout's root. */
export function annotationLines({ tests, orphans }: SuiteOutcome, inRepository: (file: string) => string): string[] {
  const problems = tests.flatMap((test) =>
    problemsOf(test).map((problem) => ({ ...problem, title: `${test.name}: ${problem.title}` })),
  );
  const strays = orphans.map((file) => ({ title: "stray snapshot", position: { file }, details: [ORPHAN_ADVICE] }));
  return [
    ...firstFew(problems).map((problem) => annotation("error", problem, inRepository)),
    ...firstFew(strays).map((problem) => annotation("warning", problem, inRepository)),
  ];
}

function tableRow(test: ScenarioTest): Cell[] {
  return [
    isPassed(test) ? "passed" : { text: "failed", tone: "bold" },
    shortened(test.name, MOST_CHARACTERS.title),
    test.file,
    describeChecks(test),
  ];
}

function failureSection(test: ScenarioTest): string[] {
  const lines = shortened(plainProblemLines(test).join("\n"), MOST_CHARACTERS.section).split("\n");
  return [
    `### ${markdownText(shortened(test.name, MOST_CHARACTERS.title))}`,
    "",
    `<pre>${lines.map(xmlText).join("\n")}</pre>`,
    "",
  ];
}

/** Markdown for the run's page: failures first. */
export function jobSummary(outcome: SuiteOutcome): string {
  const failed = outcome.tests.filter((test) => !isPassed(test));
  const rows = [...failed, ...outcome.tests.filter(isPassed)];
  const lines = [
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
  ];
  let bytes = 0;
  const fitting = lines.filter((line) => (bytes += Buffer.byteLength(line) + 1) <= MOST_SUMMARY_BYTES);
  const isCut = rows.length > MOST_ROWS || failed.length > MOST_DETAILED || fitting.length < lines.length;
  return [...fitting, ...(isCut ? ["", IN_THE_LOG] : []), ""].join("\n");
}
