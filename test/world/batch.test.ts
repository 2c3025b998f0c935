import { expect, test } from "vitest";
import { node, timesOf } from "../support/cluster.js";
import { explained } from "../support/explain.js";
import { play } from "../support/play.js";
import { attempt } from "../support/scenario.js";

const cronJob = (more) => ({
  name: "c",
  kind: "CronJob",
  runTime: "1m",
  schedule: "30 2 * * *",
  timeZone: "Europe/Berlin",
  ...more,
});
const startHours = async (start) =>
  timesOf(await play({ start, duration: "2d", workloads: [cronJob({})] }), "JobStarted").map((at) => at / 3600);

test("a time that the clocks skip starts no Job", async () => {
  // On 29 March Berlin goes from 02:00 to 03:00. On the 30th, 02:30 is 00:30 UTC.
  expect(await startHours("2026-03-29T00:00:00Z")).toEqual([24.5]);
});

test("a time that the clocks repeat starts two", async () => {
  // On 25 October, 02:30 is 00:30 UTC and then 01:30 UTC.
  expect(await startHours("2026-10-25T00:00:00Z")).toEqual([0.5, 1.5, 25.5]);
});

test.each([
  [cronJob({ schedule: "61 * * * *" }), "workloads.c.schedule"],
  [cronJob({ timeZone: "Mars/Base" }), "is not a time zone"],
  [cronJob({ replicas: 2 }), "has no replicas"],
  [{ name: "c", completions: 2 }, "only a Job or a CronJob"],
])("%j is refused", async (entry, words) => {
  expect((await attempt({ duration: "1d", workloads: [entry] })).errors).toEqual([expect.stringContaining(words)]);
});

test("explain says why a workload's pods do not exist, and when a CronJob next runs", async () => {
  const manifests = [{ apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "q" }, spec: { hard: { pods: 2 } } }];
  const scenario = { duration: "1d", manifests, workloads: [{ name: "web", replicas: 3 }, cronJob({})] };
  expect((await explained(scenario, "workloads.web", "10m")).answer).toContain("refuses 1 of its pods");
  expect((await explained(scenario, "workloads.c", "10m")).answer).toContain("next comes at 1h30m");
});

test("a toleration that ends is not simulated, and the run says so", async () => {
  const tolerations = [{ key: "spot", operator: "Exists", effect: "NoExecute", tolerationSeconds: 120 }];
  const run = await play({
    duration: "5m",
    nodes: [node("a", { taints: [{ key: "spot", effect: "NoExecute" }] })],
    workloads: [{ name: "web", tolerations }],
  });
  expect(run.warnings).toEqual([
    { path: "workloads.web.tolerations", message: expect.stringContaining("for only 2m") },
  ]);
});
