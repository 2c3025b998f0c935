import { expect, it } from "vitest";
import { folderWith } from "../support/cli.js";
import { jsonOf, simulate } from "./experiments/scenarios.js";

/**
 * Two nodes hold 8 pods. `stuck` is short for the whole hour whatever is done. From 30m, `api` needs 3 pods, and gets
 * only those that `web` leaves room for.
 */
const SHARED = {
  duration: "1h",
  clusterAutoscaler: false,
  nodeGroups: [{ name: "main", minSize: 2, maxSize: 3, allocatable: { cpu: 4 }, pricePerHour: 1 }],
  workloads: [
    { name: "stuck", replicas: 1, limits: { cpu: 1 } },
    { name: "web", replicas: 4, limits: { cpu: 1 } },
    { name: "api", replicas: { "0s": 1, "30m": 3 }, limits: { cpu: 1 } },
    ...["a", "b", "c"].map((name) => ({ name, replicas: 1 })),
  ],
  metrics: [
    { workload: "stuck", name: "cpu", total: 2 },
    { workload: "web", name: "cpu", total: 1 },
    { workload: "api", name: "cpu", total: { "0s": 1, "30m": 3 } },
  ],
};
const run = (line: string) => simulate(folderWith({ "s.yaml": SHARED }), line);

it("leads a comparison with the workload that is served worse, though another is worse still", async () => {
  const line = "compare s.yaml --set workloads.web.replicas=5";
  expect((await run(line)).stdout).toMatch(/Worse in B:\n +api +secondsUnmet 0s → 30m.*\nfigure/s);
  const { runs } = await jsonOf(folderWith({ "s.yaml": SHARED }), line);
  expect([runs[0].worse, runs[1].worse[0]]).toEqual([[], "summary.workloads.api.secondsUnmet"]);
});

it("judges a sweep of one workload by all of them, and names the one that suffers", async () => {
  const cwd = folderWith({ "s.yaml": SHARED });
  const { combinations } = await jsonOf(cwd, "sweep s.yaml --vary workloads.web.replicas=4,5");
  expect(combinations.map(({ suffers }) => suffers)).toEqual([
    { id: "stuck", value: 3600 },
    { id: "api", value: 1800 },
  ]);
});

it("keeps a dearer row on the front if it helps a workload other than the worst", async () => {
  const line = "sweep s.yaml --set workloads.web.replicas=5 --vary nodeGroups.main.minSize=2,3";
  const { combinations } = await jsonOf(folderWith({ "s.yaml": SHARED }), line);
  expect(combinations.map(({ front }) => front)).toEqual([true, true]);
});

it("folds away the workloads to which nothing happened, unless they are asked for", async () => {
  const { stdout } = await run("s.yaml -q");
  expect(stdout).toContain("Nothing happened to 4 other workloads: web, a, b and 1 more.");
  expect(stdout).toMatch(/^ +stuck .*\n +api /m);
  expect((await run("s.yaml -q --only workloads.*")).stdout).toMatch(/^ +c +▇/m);
});

it("shows the currency of the catalogue's prices, and of no others", async () => {
  const priced = "--set nodeGroups.main.pricePerHour=null --set nodeGroups.main.instanceType=m6i.xlarge";
  // Two nodes for an hour, at 0.192 each.
  expect((await run(`s.yaml -q ${priced}`)).stdout).toContain("$0.38");
  expect((await run(`compare s.yaml s.yaml ${priced}`)).stdout).toMatch(/cost +\$0\.38 +\$0\.38/);
  expect((await run("s.yaml -q")).stdout).not.toContain("$");
});

it.each([
  ["summary.workloads.web.secondsUnmet", {}, true],
  ["summary.workloads.*.unmetFraction", {}, true],
  ["metrics.web:cpu.unmet", {}, true],
  ["summary.workloads.web.secondsUnmet", { limits: { cpu: 9 } }, false],
  ["summary.workloads.web.evictions", {}, false],
])("an expectation on %s of %j warns that it cannot fail: %s", async (signal, keys, warns) => {
  const metrics = [{ workload: "web", name: "cpu", total: 5 }];
  const scenario = { duration: "1m", workloads: [{ name: "web", ...keys }], metrics, expect: [{ [signal]: 0 }] };
  const { stderr } = await simulate(folderWith({ "s.yaml": scenario }), "s.yaml -q");
  expect(stderr.includes("nothing bounds")).toBe(warns);
});
