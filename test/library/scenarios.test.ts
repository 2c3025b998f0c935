import { join } from "node:path";
import { expect, test } from "vitest";
import { compareScenarios, InputError, loadScenario, runScenario, sweepScenario } from "../../src/index.js";
import { folderWith, runCli } from "../support/cli.js";
import { cpu, web } from "../support/hpa.js";

const SCENARIO = web({ name: "Shop", metrics: [cpu(3)], expect: [{ at: "1m", "workloads.web.replicas": 6 }] });
const fileWith = (scenario) => join(folderWith({ "shop.yaml": scenario }), "shop.yaml");

test("a run is what --format json prints", async () => {
  const file = fileWith({
    ...SCENARIO,
    nodeGroups: [{ name: "pool", minSize: 1, maxSize: 3, allocatable: { cpu: 4, memory: "8Gi" } }],
  });
  const { stdout } = await runCli([file, "--format", "json"]);
  expect(runScenario(await loadScenario(file))).toEqual(JSON.parse(stdout));
});

test("a run's values are laid over those given at loading, and leave no trace", async () => {
  const shop = await loadScenario(fileWith(SCENARIO), { set: { "workloads.web.hpa.maxReplicas": 5, name: "Capped" } });
  const raised = runScenario(shop, { set: { "workloads.web.hpa.maxReplicas": 9 } });
  expect([raised.passed, runScenario(shop).passed]).toEqual([true, false]);
  expect(shop).toEqual({ name: "Capped" });
});

test("signals leaves out even those that expectations read", async () => {
  const { signals } = runScenario(await loadScenario(fileWith(SCENARIO)), { signals: ["*.ready"] });
  expect(signals).toEqual({ "workloads.web.ready": [[0, 6]] });
});

test("bad input is an InputError with its place", async () => {
  const file = fileWith("duration: 1m\nworkloadz: []\n");
  await expect(loadScenario(file)).rejects.toMatchObject({ diagnostics: [{ position: { line: 2 } }] });
  await expect(loadScenario(`${file}.absent`)).rejects.toThrow(InputError);
});

test.each([NaN, 2_000_000])("%d replicas is an InputError", async (replicas) => {
  const shop = await loadScenario(fileWith(SCENARIO));
  expect(() => runScenario(shop, { set: { "workloads.web.replicas": replicas } })).toThrow(InputError);
});

test("only a loaded scenario runs", () => {
  expect(() => runScenario({ name: "Shop" })).toThrow(TypeError);
});

test("an object runs as its file does, and finds its files in the directory", async () => {
  const directory = folderWith({ "base.yaml": SCENARIO });
  const fromObject = await loadScenario({ extends: "base.yaml" }, { directory });
  expect(runScenario(fromObject)).toEqual(runScenario(await loadScenario(join(directory, "base.yaml"))));
});

test.each([{ duration: "1m", workloadz: [] }, { duration: NaN }, [], null])(
  "the object %j is an InputError",
  (scenario) => expect(loadScenario(scenario)).rejects.toThrow(InputError),
);

test("a comparison and a sweep are what their commands print", async () => {
  const file = fileWith(SCENARIO);
  const [shop, path] = [await loadScenario(file), "workloads.web.hpa.maxReplicas"];
  const printed = async (...args) =>
    JSON.parse((await runCli([...args, "--seeds", "2", "--workers", "1", "-o", "json"])).stdout);
  expect(await compareScenarios([shop], { set: { [path]: 3 }, seeds: 2 })).toEqual(
    await printed("compare", file, "--set", `${path}=3`),
  );
  const { version, runs, combinations } = await printed("sweep", file, "--vary", `${path}=3,4`);
  for (const values of [[3, 4], "3..4"]) {
    expect(await sweepScenario(shop, { vary: { [path]: values }, seeds: 2 })).toEqual({ version, runs, combinations });
  }
  await expect(sweepScenario(shop, { vary: { "workloads.wbe.replicas": [1] } })).rejects.toThrow(InputError);
  await expect(compareScenarios([shop])).rejects.toThrow(RangeError);
});
