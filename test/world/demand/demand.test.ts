import { describe, expect, test } from "vitest";
import { cpu, external, NO_WINDOW, podsMetric, web } from "../../support/hpa.js";
import { play } from "../../support/play.js";

const unscaled = (scenario) => play(web({ hpa: null, ...scenario }));

describe("unmet demand", () => {
  const overloaded = { workload: { limits: { cpu: 1 } }, metrics: [cpu({ "0s": 4, "2m": 5, "4m": 2 })] };

  test("is what the ready pods' cpu limits cannot cover, with or without an HPA", async () => {
    const { changes, summary } = await unscaled(overloaded);
    expect(changes("metrics.web:cpu.unmet")).toEqual([
      [0, 0],
      [120, 1],
      [240, 0],
    ]);
    expect(changes("workloads.web.unmetFraction")).toEqual([
      [0, 0],
      [120, 0.2],
      [240, 0],
    ]);
    const unmetFraction = 120 / (4 * 120 + 5 * 120 + 2 * 360);
    expect(summary.workloads.web).toMatchObject({ secondsUnmet: 120, unmetFraction, secondsAtMax: 0 });
  });

  test("leaves the lead-in out of the summary", async () => {
    const { summary } = await unscaled({ ...overloaded, measureFrom: "3m" });
    expect(summary.workloads.web).toMatchObject({ secondsUnmet: 60, unmetFraction: 60 / (5 * 60 + 2 * 360) });
  });

  test("is all of it while no pod is ready, even without a bound on a pod", async () => {
    const workload = { replicas: { "0s": 0, "1m": 1 }, startupTime: "20s" };
    const { changes } = await unscaled({ workload, metrics: [cpu(50)] });
    expect(changes("workloads.web.unmetFraction")).toEqual([
      [0, 1],
      [80, 0],
    ]);
  });

  test("follows a stated capacity, and the workload shows its worst metric", async () => {
    const metrics = [cpu(8, { capacity: 1.5 }), { workload: "web", name: "rps", total: 800, capacity: 100 }];
    const { at } = await unscaled({ workload: { limits: { cpu: 1 } }, metrics });
    expect(
      ["metrics.web:cpu.unmet", "metrics.web:rps.unmet", "workloads.web.unmetFraction"].map((name) => at(0, name)),
    ).toEqual([2, 400, 0.5]);
  });

  test("a cpu limit does not bound another metric", async () => {
    const { at } = await unscaled({
      workload: { limits: { cpu: 1 } },
      metrics: [{ workload: "web", name: "rps", total: 800 }],
    });
    expect(at(0, "metrics.web:rps.unmet")).toBe(0);
  });

  test("goes on through an outage, which only hides the value", async () => {
    const { changes, summary } = await unscaled({ metrics: [cpu({ "0s": 8, "1m": null }, { capacity: 1 })] });
    expect(changes("metrics.web:cpu.value")).toEqual([
      [0, 8],
      [60, null],
    ]);
    expect(summary.workloads.web).toMatchObject({ secondsUnmet: 600, unmetFraction: 0.5 });
  });

  test("has no figures where there is no demand", async () => {
    const { summary, at } = await unscaled({});
    expect(summary.workloads.web).toMatchObject({ secondsUnmet: 0, unmetFraction: null });
    expect([at(0, "workloads.web.unmetFraction"), at(0, "workloads.web.cpuUtilization")]).toEqual([null, null]);
  });
});

test.each(["0s", "1m"])(
  "cpuUtilization shows the ready pods as they are, with a metricsDelay of %s",
  async (metricsDelay) => {
    const { changes } = await unscaled({
      hpaController: { metricsDelay },
      workload: { replicas: { "0s": 1, "1m": 2 }, startupTime: "10s", limits: { cpu: 1.5 } },
      metrics: [cpu(2, { perPod: 0.1, warmup: { extra: 0.2, for: "37s" } })],
    });
    expect(changes("workloads.web.cpuUtilization")).toEqual([
      [0, 1.5],
      [70, 1.2],
      [97, 1.1],
    ]);
  },
);

test("a Pods metric's selector takes the entries that match it, and those with no labels", async () => {
  const metric = podsMetric("rps", 100);
  metric.pods.metric.selector = { matchLabels: { verb: "GET" } };
  const rps = (total, labels) => ({ workload: "web", name: "rps", total, labels });
  const metrics = [rps(100), rps(500, { verb: "GET" }), rps(9000, { verb: "PUT" })];
  expect((await play(web({ hpa: { metrics: [metric] }, metrics }))).at(0, "workloads.web.replicas")).toBe(6);
});

describe("a queue", () => {
  const queue = (arrivals) => ({ name: "mail", queue: { arrivals, workload: "web", perPod: 2 } });

  test("grows by what the ready pods leave, is sampled every 15s and at its own points, and stops at empty", async () => {
    const { changes } = await unscaled({ metrics: [queue({ "0s": 5, "20s": 12, "50s": 2 })] });
    expect(changes("metrics.mail.value")).toEqual([
      [0, 0],
      [30, 40],
      [45, 100],
      [50, 120],
      [60, 60],
      [75, 0],
    ]);
  });

  test("is drained by a pod from the moment that it is ready", async () => {
    const { at } = await unscaled({
      workload: { replicas: { "0s": 1, "1s": 2 }, startupTime: "4s" },
      metrics: [queue(10)],
    });
    expect(at(15, "metrics.mail.value")).toBe(5 * 8 + 10 * 6);
  });

  test("keeps filling unseen through an outage", async () => {
    const { at } = await unscaled({ metrics: [queue({ "0s": 9, "15s": null, "45s": 9 })] });
    expect([at(30, "metrics.mail.value"), at(45, "metrics.mail.value")]).toEqual([null, 45]);
  });

  test.each([
    ["0s", 30],
    ["40s", 75],
  ])("reaches the HPA after a metricsDelay of %s", async (metricsDelay, seconds) => {
    const hpa = { minReplicas: 4, metrics: [external("mail", { averageValue: 10 })] };
    const { changes } = await play(web({ hpaController: { metricsDelay }, hpa, metrics: [queue(10)] }));
    expect(changes("workloads.web.replicas")[1]).toEqual([seconds, 6]);
  });
});

describe("metricsDelay", () => {
  test("shows the load, and an outage, that much later", async () => {
    const metrics = [cpu({ "0s": 2, "1m": 3, "5m": null })];
    const { changes } = await play(web({ hpaController: { metricsDelay: "30s" }, metrics }));
    expect(changes("workloads.web.replicas")).toEqual([
      [0, 4],
      [90, 6],
    ]);
    expect(changes("workloads.web.scalingActive")[1]).toEqual([330, "FailedGetResourceMetric"]);
  });

  test("a pod that is newer than the sample has none, and the older ones still show the whole load", async () => {
    const scenario = web({
      hpaController: { metricsDelay: "30s" },
      hpa: { metrics: [podsMetric("rps", 100)], behavior: NO_WINDOW },
      metrics: [{ workload: "web", name: "rps", total: 800 }],
    });
    const { decisions } = await play(scenario, { traced: true });
    const seen = decisions.filter(({ controller }) => controller === "hpa").map(({ details }) => details.metrics[0]);
    expect(seen.slice(0, 3)).toMatchObject([
      { value: 200, pods: 4, missingPods: 0, replicas: 8 },
      { value: 200, pods: 4, missingPods: 4, replicas: 8, rule: "PodsSetAside" },
      { value: 100, pods: 8, missingPods: 0, replicas: 8 },
    ]);
  });
});
