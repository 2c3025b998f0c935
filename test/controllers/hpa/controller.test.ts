import { describe, expect, test } from "vitest";
import { cpu, external, NO_WINDOW, podsMetric, web } from "../../support/hpa.js";
import { play } from "../../support/play.js";

const traced = async (scenario) => {
  const run = await play(web(scenario), { traced: true });
  const passAt = (seconds) =>
    run.decisions.find(({ controller, atMs }) => controller === "hpa" && atMs === seconds * 1000);
  return { ...run, passAt };
};
const ONE_NODE = [{ name: "only", allocatable: { cpu: 4, memory: "16Gi" } }];

describe("pods", () => {
  test("those being deleted are ignored", async () => {
    const workload = { shutdownTime: "30s" };
    const { passAt } = await traced({ workload, hpa: { behavior: NO_WINDOW }, metrics: [cpu(1)] });
    expect(passAt(15).details.metrics[0]).toMatchObject({ value: 50, pods: 2, unreadyPods: 0, missingPods: 0 });
  });

  test("pending ones are unready for any metric, so they keep the count from running away", async () => {
    const metrics = [{ workload: "web", name: "rps", total: 600 }];
    const { passAt, changes } = await traced({ nodes: ONE_NODE, hpa: { metrics: [podsMetric("rps", 100)] }, metrics });
    expect(passAt(15).details.metrics[0]).toMatchObject({ pods: 4, unreadyPods: 2, adjusted: { ratio: 1, pods: 6 } });
    expect(changes("workloads.web.replicas")).toEqual([[0, 6]]);
  });

  test("an old pod that turns unready still counts for cpu", async () => {
    const events = [{ at: "10s", nodeFailure: { nodes: ["only"] } }];
    const { passAt } = await traced({ nodes: ONE_NODE, metrics: [cpu(2)], events });
    expect(passAt(15).details.metrics[0]).toMatchObject({ value: 0, pods: 4, unreadyPods: 0 });
  });

  test("a rollout's old and new pods are read together", async () => {
    const { passAt } = await traced({
      workload: { startupTime: "20s" },
      metrics: [cpu(2)],
      events: [{ at: "5s", rollout: { workload: "web" } }],
    });
    // One old pod has gone and two new ones are starting: 2 cores on 3 pods, but 40% over all 5.
    expect(passAt(15)).toMatchObject({
      reason: "PodsSetAside",
      details: { metrics: [{ value: 66, pods: 3, unreadyPods: 2 }] },
    });
  });

  test("a Value target fails with no pods at all, but only outside the tolerance", async () => {
    const scenario = {
      workload: { replicas: 0 },
      hpa: { metrics: [external("depth", { value: 10 })] },
      events: [{ at: "15s", set: { "workloads.web.replicas": 1 } }],
    };
    const reasonWith = async (value) =>
      (await traced({ ...scenario, metrics: [{ name: "depth", value }] })).passAt(15).reason;
    expect([await reasonWith(11), await reasonWith(12)]).toEqual(["WithinTolerance", "FailedGetExternalMetric"]);
  });
});

describe("requests", () => {
  test("a sum of 0 fails the metric", async () => {
    const { passAt } = await traced({ workload: { requests: { cpu: 0 } }, metrics: [cpu(2)] });
    expect(passAt(0).details.metrics[0].problem).toBe("ZeroRequest");
  });

  test("the pod's own replace the containers'", async () => {
    const labels = { app: "web" };
    const spec = { resources: { requests: { cpu: 2 } }, containers: [{ name: "web" }] };
    const template = { metadata: { labels }, spec };
    const manifests = [
      {
        apiVersion: "apps/v1",
        kind: "Deployment",
        metadata: { name: "web" },
        spec: { selector: { matchLabels: labels }, template },
      },
    ];
    const { passAt } = await traced({ manifests, workload: { requests: undefined }, metrics: [cpu(2)] });
    expect(passAt(0).details.metrics[0].value).toBe(25);
  });
});

describe("the selector", () => {
  const canary = { name: "canary", replicas: 4, requests: { cpu: 1 }, labels: { app: "web", track: "canary" } };

  test("takes in another workload's pods, which use nothing unless described", async () => {
    const { passAt } = await traced({ others: [canary], metrics: [cpu(2)] });
    expect(passAt(0).details.metrics[0]).toMatchObject({ value: 25, pods: 8 });
  });

  test("stops at the namespace", async () => {
    const { passAt } = await traced({ others: [{ ...canary, namespace: "other" }], metrics: [cpu(2)] });
    expect(passAt(0).details.metrics[0]).toMatchObject({ value: 50, pods: 4 });
  });

  test("stops both HPAs for as long as they share a pod", async () => {
    const others = [{ ...canary, hpa: { maxReplicas: 5 } }];
    const events = [{ at: "65s", set: { "workloads.canary.replicas": 0 } }];
    const { changes, at } = await traced({ others, events, metrics: [cpu(4)] });
    expect(at(0, "workloads.canary.scalingActive")).toBe("AmbiguousSelector");
    expect(changes("workloads.web.replicas")).toEqual([
      [0, 4],
      [75, 8],
    ]);
  });
});

describe("the controller's settings", () => {
  const falling = [cpu({ "0s": 2, "1m": 1 })];

  test("syncPeriod and downscaleStabilization", async () => {
    const { changes } = await traced({
      hpaController: { syncPeriod: "20s", downscaleStabilization: "50s" },
      metrics: falling,
    });
    expect(changes("workloads.web.replicas")).toEqual([
      [0, 4],
      [100, 2],
    ]);
  });

  test.each([
    [0.25, 4],
    [0.2, 5],
  ])("a tolerance of %d", async (tolerance, count) => {
    const { at } = await traced({ hpaController: { tolerance }, metrics: [cpu(2.48)] });
    expect(at(0, "workloads.web.replicas")).toBe(count);
  });

  test("a window that is lengthened does not bring back what had left it", async () => {
    const behavior = { scaleDown: { stabilizationWindowSeconds: 30, selectPolicy: "Disabled" } };
    const set = { "workloads.web.hpa.behavior.scaleDown": { stabilizationWindowSeconds: 300, selectPolicy: "Max" } };
    const { changes } = await traced({ hpa: { behavior }, metrics: falling, events: [{ at: "2m", set }] });
    expect(changes("workloads.web.replicas")).toEqual([
      [0, 4],
      [120, 2],
    ]);
  });
});

test("secondsAtMax follows the count and the maximum, from measureFrom on", async () => {
  const events = [{ at: "200s", set: { "workloads.web.hpa.maxReplicas": 20 } }];
  const { summary } = await traced({ measureFrom: "30s", hpa: { maxReplicas: 4 }, metrics: [cpu(4)], events });
  expect(summary.workloads.web.secondsAtMax).toBe(170);
});

test.each([
  ["v1.34", "Healthy", "Degraded"],
  ["classic", "Progressing", "Progressing"],
])("health under %s rules", async (rules, limited, unreadable) => {
  const hpa = {
    metrics: [external("depth", { averageValue: 1 })],
    behavior: { scaleUp: { selectPolicy: "Disabled" } },
  };
  const { at } = await traced({ rules, hpa, metrics: [{ name: "depth", value: { "0s": 9, "1m": null } }] });
  expect([at(0, "workloads.web.health"), at(60, "workloads.web.health")]).toEqual([limited, unreadable]);
});
