import type { ScenarioTest } from "../../analysis/suite/test-scenario.js";
import { xmlText } from "../escape.js";
import { isPassed, type SuiteOutcome } from "./outcome.js";
import { plainProblemLines, problemsOf } from "./problems.js";

function testCase(test: ScenarioTest): string {
  const file = xmlText(test.file);
  const opening = `    <testcase name="${xmlText(test.name)}" classname="${file}" file="${file}"`;
  if (isPassed(test)) return `${opening}/>`;
  const tag = test.status === "invalid" ? "error" : "failure";
  const titles = problemsOf(test).map(({ title }) => title);
  const body = plainProblemLines(test).map(xmlText).join("\n");
  return `${opening}>\n      <${tag} message="${xmlText(titles.join("; "))}">${body}</${tag}>\n    </testcase>`;
}

/** One test case for each scenario. It holds no timings, so the same results give the same bytes. */
export function junitXml({ tests }: SuiteOutcome): string {
  const errors = tests.filter(({ status }) => status === "invalid").length;
  const failures = tests.filter((test) => !isPassed(test)).length - errors;
  const counts = `tests="${tests.length}" failures="${failures}" errors="${errors}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="autoscale-sim" ${counts}>`,
    `  <testsuite name="simulate test" ${counts}>`,
    ...tests.map(testCase),
    "  </testsuite>",
    "</testsuites>",
    "",
  ].join("\n");
}
