import { expect, test } from "vitest";
import { playPool } from "../../support/runner-pool.js";

test("spares take jobs at once and are made up again", async () => {
  const pool = { startupTime: 20, scaleSet: { minRunners: 2, maxRunners: 10 } };
  const { changes, summary, decisions } = await playPool(pool, [{ at: 10, count: 3, duration: 100 }]);
  expect(changes("desired")).toEqual({ 0: 2, 10: 5, 110: 3, 130: 2 });
  expect(changes("online")).toEqual({ 0: 2, 30: 5, 110: 3, 130: 2 });
  expect(summary).toMatchObject({ waitP50: 0, waitMax: 20 });
  expect(decisions[0]).toMatchObject({ reason: "AssignedJobs", message: "3 jobs queued or running + 2 spares" });
});

test("at the maximum, each runner that exits is replaced while jobs wait", async () => {
  const pool = { startupTime: 20, scaleSet: { maxRunners: 1 } };
  const { changes, because } = await playPool(
    pool,
    [10, 15, 16].map((at) => ({ at, duration: 100 })),
  );
  expect(changes("busy")).toEqual({ 0: 0, 30: 1, 130: 0, 150: 1, 250: 0, 270: 1, 370: 0 });
  expect(because("MaxRunners")).toMatchObject([{ at: 15, action: "hold", details: { assignedJobs: 2 } }]);
});

test("a second message in one instant is handled a second later", async () => {
  const { changes } = await playPool({ scaleSet: {} }, [{ at: 10, duration: 0 }]);
  expect(changes("desired")).toEqual({ 0: 0, 10: 1, 11: 0 });
});

test("a surplus goes only after a silent poll at rest", async () => {
  // The other pool takes the job, so the runner made for it is left over.
  const runners = [{ name: "other", repository: "acme/app", labels: ["ci"] }];
  const jobs = [{ at: 10, duration: 5, repository: "acme/app", runsOn: ["ci"] }];
  const { changes } = await playPool({ startupTime: 20, scaleSet: {} }, jobs, { runners });
  expect(changes("desired")).toEqual({ 0: 0, 10: 1, 11: 0 });
  expect(changes("online")).toEqual({ 0: 0, 30: 1, 61: 0 });
});

test("new limits restart the listener, which removes idle runners and spares busy ones", async () => {
  const events = [{ at: 20, set: { "runners.ci.scaleSet.minRunners": 0, "runners.ci.scaleSet.maxRunners": 1 } }];
  const { changes, summary } = await playPool({ scaleSet: { minRunners: 3 } }, [{ at: 10, count: 2, duration: 100 }], {
    events,
  });
  expect(changes("online")).toEqual({ 0: 3, 10: 5, 20: 2, 110: 0 });
  expect(summary.jobsLost).toBe(0);
});

test("an idle runner's pod is made again after a back-off that doubles, and the sixth loss replaces the runner", async () => {
  const names = ["a", "b", "c", "d", "e", "f", "g"];
  const nodes = names.map((name) => ({ name, allocatable: { cpu: 1, memory: "1Gi" } }));
  const events = names.slice(0, 6).map((name, index) => ({ at: 100 * (index + 1), nodeLoss: { nodes: [name] } }));
  const preferences = names.map((name, index) => ({
    weight: 2 ** (6 - index),
    preference: { matchExpressions: [{ key: "kubernetes.io/hostname", operator: "In", values: [name] }] },
  }));
  const affinity = { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: preferences } };
  const { changes } = await playPool({ affinity, scaleSet: { minRunners: 1 } }, [], { nodes, events });
  const returns = Object.entries(changes("online")).filter(([, online]) => online === 1);
  expect(returns.map(([at]) => Number(at))).toEqual([0, 105, 210, 320, 440, 580]);
  expect(Object.keys(changes("online")).at(-1)).toBe("580");
});

test("a traced scale set reports on every long poll", async () => {
  const { decisions } = await playPool({ scaleSet: {} }, [], { duration: "2m" }, true);
  expect(decisions).toMatchObject([0, 50, 100].map((at) => ({ at, routine: true })));
});
