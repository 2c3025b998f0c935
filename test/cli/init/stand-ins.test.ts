import { expect, test } from "vitest";
import { folderWith, runCli } from "../../support/cli.js";
import { scenarioFrom } from "../../support/scenario.js";

async function initFor(...types: string[]) {
  const nodeGroups = types.map((instanceType, index) => ({ name: `group-${index}`, instanceType }));
  const files = {
    "eks.json": { apiVersion: "eksctl.io/v1alpha5", kind: "ClusterConfig", metadata: { name: "a" }, nodeGroups },
  };
  return { files, ...(await runCli(["init", "eks.json"], { cwd: folderWith(files) })) };
}

test("an eksctl type that the catalogue lacks gets a stand-in of its size, with a warning", async () => {
  const { files, stdout, stderr } = await initFor("m5.large", "c9z.8xlarge");
  const { nodeGroups } = await scenarioFrom(stdout, { files });
  expect(nodeGroups.map(({ machine }) => machine.capacity.cpu)).toEqual([2000, 32_000]);
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining("c9z.8xlarge is not in the built-in catalogue")]);
});

test("a misspelt size gets none", async () => {
  expect(await initFor("m5.xlarg")).toMatchObject({ status: 2, stderr: expect.stringContaining('"m5.xlarge"?') });
});
