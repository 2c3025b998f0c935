import type { ScenarioTest } from "../../analysis/suite/test-scenario.js";
import { shortened, xmlText } from "../escape.js";
import { isPassed, type SuiteOutcome } from "./outcome.js";
import { plainProblemLines, problemsOf } from "./problems.js";

/** Readers built on libxml2 refuse a text of 10 MB, and CI servers a file of a few more. */
const MOST_CHARACTERS = { name: 1000, body: 50_000, allBodies: 1_000_000 };

function testCase(test: ScenarioTest, mostBody: number): string {
  const file = xmlText(test.file);
  const opening = `    <testcase name="${xmlText(shortened(test.name, MOST_CHARACTERS.name))}" time="${test.seconds.toFixed(3)}" classname="${file}" file="${file}"`;
  if (isPassed(test)) return `${opening}/>`;
  const tag = test.status === "invalid" ? "error" : "failure";
  const titles = problemsOf(test).map(({ title }) => title);
  const body = shortened(plainProblemLines(test).join("\n"), mostBody).split("\n").map(xmlText).join("\n");
  return `${opening}>\n      <${tag} message="${xmlText(shortened(titles.join("; "), MOST_CHARACTERS.name))}">${body}</${tag}>\n    </testcase>`;
}

/** One test case for each scenario. */
export function junitXml({ tests }: SuiteOutcome): string {
  const errors = tests.filter(({ status }) => status === "invalid").length;
  const failures = tests.filter((test) => !isPassed(test)).length - errors;
  const counts = `tests="${tests.length}" failures="${failures}" errors="${errors}" time="${tests.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3)}"`;
  const mostBody = Math.min(MOST_CHARACTERS.body, Math.ceil(MOST_CHARACTERS.allBodies / (failures + errors)));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="autoscale-sim" ${counts}>`,
    `  <testsuite name="simulate test" ${counts}>`,
    ...tests.map((test) => testCase(test, mostBody)),
    "  </testsuite>",
    "</testsuites>",
    "",
  ].join("\n");
}
