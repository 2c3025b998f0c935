import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { decisionJson } from "../../src/output/json/decision.js";
import { play } from "../support/play.js";

/** What release 1.0 printed for every reason code, each with a scenario that gives it. */
const CASES = JSON.parse(readFileSync("test/compatibility/fixtures/json-1/decisions.json", "utf8"));

function fieldsOf(value, path) {
  if (value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (typeof value !== "object") return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => [`${path}.${key}`, ...fieldsOf(item, `${path}.${key}`)]);
}

const shapeOf = (decision) => fieldsOf(decision, `${decision.controller} ${decision.action} ${decision.reason}`);

// Values are left to the recordings, since a corrected result may change them.
it("still prints every field of every decision of version 1, with its type", async () => {
  const printed = new Set();
  for (const { scenario, recording } of CASES) {
    const input = scenario ?? readFileSync(`test/conformance/recordings/${recording}`, "utf8");
    for (const decision of (await play(input, { traced: true })).decisions) {
      for (const field of shapeOf(decisionJson(decision))) printed.add(field);
    }
  }
  const promised = CASES.flatMap(({ decisions }) => decisions.flatMap(shapeOf));
  expect(promised.filter((field) => !printed.has(field))).toEqual([]);
});
