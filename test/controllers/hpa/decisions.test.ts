import { describe, expect, test } from "vitest";
import { describeDecision } from "../../../src/controllers/explainers.js";
import { HPA_REASONS } from "../../../src/controllers/hpa/model/decisions.js";
import { cpu, external, NO_WINDOW, podsMetric, utilization, web } from "../../support/hpa.js";
import { play } from "../../support/play.js";

const scaleUp = (rules) => ({ behavior: { scaleUp: rules } });
const scaleDown = (rules) => ({ behavior: { scaleDown: { stabilizationWindowSeconds: 0, ...rules } } });
const failing = (verb) => [{ at: "0s", scaleApiFailure: { workload: "web", verb } }];
const sidecarCpu = {
  type: "ContainerResource",
  containerResource: { ...utilization(50).resource, container: "proxy" },
};
const hits = {
  type: "Object",
  object: {
    describedObject: { apiVersion: "v1", kind: "Service", name: "web" },
    metric: { name: "hits" },
    target: { type: "AverageValue", value: 5 },
  },
};
const orphan = {
  apiVersion: "autoscaling/v2",
  kind: "HorizontalPodAutoscaler",
  metadata: { name: "old" },
  spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "old" }, maxReplicas: 3 },
};

/** A reason, a scenario that gives it, and the words of its first decision. */
const CASES = [
  ["AboveTarget", { metrics: [cpu(2.72)] }, "cpu 68% of request, target 50%: 4 × 1.36 → 6"],
  [
    "AboveTarget",
    { hpa: { metrics: [podsMetric("rps", 1000)] }, metrics: [{ workload: "web", name: "rps", total: 5004 }] },
    "rps 1251 a pod, target 1000: 4 × 1.251 → 6",
  ],
  ["BelowTarget", { hpa: { behavior: NO_WINDOW }, metrics: [cpu(1)] }, "cpu 25% of request, target 50%: 4 × 0.5 → 2"],
  ["WithinTolerance", { metrics: [cpu(2.2)] }, "cpu 55% of request, target 50%: within the 10% tolerance"],
  [
    "PodsSetAside",
    { metrics: [cpu(2.4, { missingPods: 1 })] },
    "cpu 60% of request, target 50%: ratio 0.9 allowing for 1 without a sample",
  ],
  [
    "ScaleUpStabilized",
    { hpa: scaleUp({ stabilizationWindowSeconds: 60 }), metrics: [cpu(3)] },
    "cpu 75% of request, target 50%: wants 6, held at 4 by the 1m scale-up window",
  ],
  [
    "ScaleDownStabilized",
    { metrics: [cpu(1)] },
    "cpu 25% of request, target 50%: wants 2, held at 4 by the 5m scale-down window",
  ],
  [
    "ScaleUpLimit",
    { metrics: [cpu(5)] },
    "cpu 125% of request, target 50%: wants 10, limited to 8 by the scale-up rate",
  ],
  [
    "ScaleUpLimit",
    { hpa: scaleUp({ selectPolicy: "Disabled" }), metrics: [cpu(5)] },
    "cpu 125% of request, target 50%: wants 10, but scale-up is disabled",
  ],
  [
    "ScaleDownLimit",
    { hpa: scaleDown({ policies: [{ type: "Pods", value: 1, periodSeconds: 60 }] }), metrics: [cpu(1)] },
    "cpu 25% of request, target 50%: wants 2, limited to 3 by 1 pod per 1m",
  ],
  [
    "TooManyReplicas",
    { hpa: { maxReplicas: 5 }, metrics: [cpu(5)] },
    "cpu 125% of request, target 50%: wants 10, capped at maxReplicas 5",
  ],
  [
    "TooFewReplicas",
    { hpa: { minReplicas: 3, behavior: NO_WINDOW }, metrics: [cpu(1)] },
    "cpu 25% of request, target 50%: wants 2, held at minReplicas 3",
  ],
  ["AboveMaxReplicas", { hpa: { maxReplicas: 3 } }, "above maxReplicas 3"],
  ["BelowMinReplicas", { hpa: { minReplicas: 5 } }, "below minReplicas 5"],
  ["ScalingDisabled", { workload: { replicas: 0 } }, "off while the workload is at 0 replicas"],
  ["FailedGetScale", { events: failing("get") }, "cannot read the replica count: the scale API fails"],
  ["FailedGetScale", { manifests: [orphan] }, "its target does not exist"],
  ["FailedGetScale", { workload: { kind: "Job" } }, "its target is of a kind that has no replica count"],
  [
    "FailedGetScale",
    { workload: { kind: "DaemonSet", replicas: undefined } },
    "its target is of a kind that has no replica count",
  ],
  [
    "FailedUpdateScale",
    { events: failing("update"), metrics: [cpu(3)] },
    "wants 6, but the scale API refuses the update",
  ],
  ["InvalidSelector", { workload: { selector: {} } }, "its target has no selector"],
  [
    "AmbiguousSelector",
    { others: [{ name: "twin", labels: { app: "web" }, hpa: { maxReplicas: 2 } }] },
    "stopped: the HPA of twin selects some of the same pods",
  ],
  ["FailedGetResourceMetric", {}, "cannot read cpu: no entry under metrics describes it"],
  [
    "FailedGetResourceMetric",
    { workload: { requests: { memory: "1Gi" } }, metrics: [cpu(1)] },
    "cannot read cpu: container web has no cpu request",
  ],
  [
    "FailedGetResourceMetric",
    { workload: { age: "5s" }, metrics: [cpu(1)] },
    "cannot read cpu: no pod has been ready for a whole sample",
  ],
  [
    "FailedGetContainerResourceMetric",
    { hpa: { metrics: [sidecarCpu] }, metrics: [cpu(1)] },
    "cannot read cpu of proxy: the pods have no such container",
  ],
  [
    "FailedGetPodsMetric",
    { hpa: { metrics: [podsMetric("rps", 1)] }, metrics: [{ workload: "web", name: "rps", total: 1, missingPods: 4 }] },
    "cannot read rps: no pod reports it",
  ],
  [
    "FailedGetObjectMetric",
    { hpa: { metrics: [hits] }, metrics: [{ name: "hits", value: 1 }] },
    "cannot read hits: its target lacks the field that its type names",
  ],
  [
    "FailedGetExternalMetric",
    {
      hpa: { metrics: [utilization(50), external("depth", { value: 1 })] },
      metrics: [cpu(1), { name: "depth", value: { "0s": null, "1m": 1 } }],
    },
    "cannot read depth: outage; no scale-down without it",
  ],
];

describe("reasons", () => {
  test.each(CASES)("%s (case %#)", async (reason, scenario, message) => {
    const { decided } = await play(web({ duration: "1m", ...scenario }), { traced: true });
    expect(decided(reason).map(describeDecision)[0]).toBe(message);
  });

  test("every one has a case", () => {
    expect(new Set(CASES.map(([reason]) => reason))).toEqual(new Set(Object.keys(HPA_REASONS)));
  });
});

describe("what is worth a line", () => {
  const story = async (scenario, options = {}) => {
    const { decisions } = await play(web(scenario), options);
    return decisions.filter(({ controller }) => controller === "hpa");
  };
  const lines = (decisions) => decisions.map(({ atMs, action, reason }) => `${atMs / 1000} ${action} ${reason}`);

  test("being pinned is told once, though the load keeps crossing the line", async () => {
    const metrics = [cpu({ steps: { "0s": 4, "30s": 2.5 }, repeat: "1m" })];
    const decisions = await story({ hpa: { maxReplicas: 5, behavior: NO_WINDOW }, metrics });
    expect(lines(decisions)).toEqual(["0 scale-up TooManyReplicas", "15 hold TooManyReplicas"]);
  });

  test("each fault is told when it starts and when it ends", async () => {
    const decisions = await story({ metrics: [cpu({ "0s": 2, "1m": null, "3m": 2, "5m": null })] });
    expect(lines(decisions)).toEqual([
      "60 fail FailedGetResourceMetric",
      "180 hold WithinTolerance",
      "300 fail FailedGetResourceMetric",
    ]);
  });

  test("a broken metric is told even while another carries on", async () => {
    const hpa = { metrics: [utilization(50), external("depth", { value: 1 })] };
    const decisions = await story({ hpa, metrics: [cpu({ steps: { "0s": 2, "30s": 1 }, repeat: "1m" })] });
    expect(lines(decisions)).toEqual(["0 hold WithinTolerance", "30 fail FailedGetExternalMetric"]);
    expect(describeDecision(decisions[0])).toContain("; cannot read depth");
  });

  test("memory that keeps the count above the minimum is told once", async () => {
    const workload = { requests: { cpu: 1, memory: "1Gi" } };
    const hpa = { metrics: [utilization(50), utilization(50, "memory")] };
    const metrics = [
      cpu({ "0s": 2, "1m": 0.1 }),
      { workload: "web", name: "memory", perPod: { "0s": "512Mi", "2m": "410Mi" } },
    ];
    expect(lines(await story({ workload, hpa, metrics }))).toEqual(["60 hold WithinTolerance"]);
  });

  test("a hold names the recommendation behind it", async () => {
    const [{ details }] = await story({ metrics: [cpu({ "0s": 2, "1m": 1 })] });
    expect(details.window).toMatchObject({ recommendation: 4, recommendedAtMs: 45_000, windowMs: 300_000 });
  });
});
