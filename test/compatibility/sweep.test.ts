import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { folderWith, runCli } from "../support/cli.js";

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

const shardsOf = (name: string) => [0, 1].map((index) => `test/compatibility/fixtures/sweep-1.1/${name}-${index}.json`);

// A longer consolidateAfter costs more and serves no better. More workers cost more, and shorten the wait.
it.each([
  ["karpenter", [true, false]],
  ["keda", [true, true]],
])("merges the %s shards of release 1.1, and loses nothing of them", async (name, front) => {
  const stored = shardsOf(name).map((file) => JSON.parse(readFileSync(file, "utf8")));
  const { stdout } = await runCli(["merge", ...shardsOf(name), "--format", "json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    sweep: stored[0].sweep,
    runs: stored.flatMap(({ runs }) => runs),
    combinations: front.map((isOn) => ({ front: isOn })),
  });
});

it("calls a shard damaged whose queue has no figures", async () => {
  const shard = JSON.parse(readFileSync(shardsOf("keda")[0]!, "utf8"));
  shard.shard.count = 1;
  shard.sweep.vary[0].values = ["1"];
  shard.runs[0].summary.metrics["worker:orders"] = null;
  expect(await runCli(["merge", "s.json"], { cwd: folderWith({ "s.json": shard }) })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("damaged at runs.0.summary"),
  });
});
