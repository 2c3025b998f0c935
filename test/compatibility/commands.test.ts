import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { runCli } from "../support/cli.js";
import { fieldsOf } from "./fields.js";

// What each release printed, less the decisions' details and the list entries that show no further field.
describe.each(["1", "1.1"])("the JSON of release %s", (release) => {
  const cases = JSON.parse(readFileSync(`test/compatibility/fixtures/json-${release}/commands.json`, "utf8"));

  it.each(cases)("$command keeps its fields, their types and its exit status", async ({ command, status, printed }) => {
    const now = await runCli([...command.split(" "), "--format", "json"], {
      cwd: `test/compatibility/fixtures/snapshot-${release}`,
    });
    const fields = new Set(fieldsOf(JSON.parse(now.stdout)));
    expect([now.status, fieldsOf(printed).filter((field) => !fields.has(field))]).toEqual([status, []]);
  });
});
