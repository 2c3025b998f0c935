import { expect, it } from "vitest";
import { runCli } from "../support/cli.js";

/** A group of 1, 2, 3 or 6 nodes at 1 an hour. One node is too few, and 6 is above its maximum. */
const SHARDS = [0, 1].map((index) => `test/compatibility/fixtures/sweep-1/shard-${index}.json`);

it("merges the shards of a sweep result of version 1", async () => {
  const { stdout } = await runCli(["merge", ...SHARDS, "--format", "json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    runs: [
      { values: { "nodeGroups.main.minSize": 1 }, passed: false, summary: { cost: 1 } },
      { values: { "nodeGroups.main.minSize": 2 }, passed: true, summary: { cost: 2 } },
      { values: { "nodeGroups.main.minSize": 3 }, passed: true, summary: { cost: 3 } },
      { values: { "nodeGroups.main.minSize": 6 }, passed: false, summary: null },
    ],
    combinations: [{ front: true }, { front: true }, { front: false }, { front: false }],
  });
});
