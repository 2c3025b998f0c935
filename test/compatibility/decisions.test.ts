import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, it } from "vitest";
import { decisionJson } from "../../src/output/json/decision.js";
import { play } from "../support/play.js";
import { fieldsOf } from "./fields.js";

const shapeOf = (decision) => fieldsOf(decision, `${decision.controller} ${decision.action} ${decision.reason}`);

// A fixture holds what its release printed for the reason codes and fields that it added, each with a scenario.
// Values are left to the recordings, since a corrected result may change them.
it.each(["json-1", "json-1.1"])("still prints every field of every decision in %s, with its type", async (fixture) => {
  const cases = JSON.parse(readFileSync(`test/compatibility/fixtures/${fixture}/decisions.json`, "utf8"));
  const printed = new Set();
  for (const { scenario, recording, file = `test/conformance/recordings/${recording}` } of cases) {
    for (const decision of (await play(scenario ?? { extends: resolve(file) }, { traced: true })).decisions) {
      for (const field of shapeOf(decisionJson(decision))) printed.add(field);
    }
  }
  const promised = cases.flatMap(({ decisions }) => decisions.flatMap(shapeOf));
  expect(promised.filter((field) => !printed.has(field))).toEqual([]);
});
