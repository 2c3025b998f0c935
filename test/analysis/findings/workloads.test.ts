import { describe, expect, it } from "vitest";
import { findingsOf, kindsOf } from "../../support/findings.js";
import { CPU_AT_50, cpuLoad, group, scaledWeb } from "../../support/parts.js";

describe("PinnedAtMaxReplicas", () => {
  const capped = (total, more = {}) => ({
    duration: "1h",
    workloads: [scaledWeb({ maxReplicas: 4 }, { replicas: 4 })],
    metrics: [cpuLoad(total, more)],
  });

  it("names the count that the load asks for", async () => {
    const [finding] = await findingsOf(capped({ "0s": 2, "30m": 5 }));
    expect(finding).toMatchObject({
      kind: "PinnedAtMaxReplicas",
      atMs: 30 * 60_000,
      suggestion: expect.stringContaining("The peak at 30m needs 10 pods"),
    });
    expect(finding.title).toContain("for 30m");
  });

  it("names the peak, though it comes later and a cpu limit hides it", async () => {
    const workloads = [scaledWeb({ maxReplicas: 4 }, { replicas: 4, limits: { cpu: 1 } })];
    const load = capped({ "0s": 2, "10m": 3, "30m": 9, "40m": 3 }, { perPod: 0.2 });
    // Of the 0.5 cores that a pod should use, 0.3 are left for its share.
    const [finding] = await findingsOf({ ...load, workloads });
    expect(finding.suggestion).toContain("The peak at 30m needs 30 pods");
  });

  it("names only the first wish where no count would meet the target", async () => {
    const [finding] = await findingsOf(capped(2, { perPod: 0.5 }));
    expect(finding.suggestion).toContain("The HPA asked for 8");
  });

  it("takes ten minutes at the cap", async () => {
    expect(await kindsOf(capped({ "0s": 2, "50m": 5 }))).toEqual(["PinnedAtMaxReplicas"]);
    expect(await kindsOf(capped({ "0s": 2, "50m15s": 5 }))).toEqual([]);
  });

  it("takes less where demand goes unmet", async () => {
    const [finding] = await findingsOf(capped({ "0s": 2, "57m": 5 }, { capacity: 1 }));
    expect(finding.cost).toContain("short of capacity for 3m");
  });

  it("is not an HPA that needs exactly its maximum", async () => {
    expect(await kindsOf(capped(2))).toEqual([]);
  });

  it("leaves the lead-in out", async () => {
    expect(await kindsOf({ ...capped({ "0s": 5, "20m": 2 }), measureFrom: "30m" })).toEqual([]);
  });

  it("does not suggest more pods for a load that each pod has anyway", async () => {
    const [finding] = await findingsOf({ ...capped(0), metrics: [{ workload: "web", name: "cpu", perPod: 0.9 }] });
    expect(finding.suggestion).toContain("More pods do not lower cpu");
  });

  it("merges like workloads into one finding, led by the worst", async () => {
    const names = Array.from({ length: 40 }, (_, index) => `web-${index}`);
    const findings = await findingsOf({
      duration: "1h",
      workloads: names.map((name) => scaledWeb({ maxReplicas: 4 }, { name, replicas: 4 })),
      metrics: names.map((workload) => cpuLoad(workload === "web-7" ? 5 : { "0s": 2, "30m": 5 }, { workload })),
    });
    expect(findings).toMatchObject([{ subject: "workloads.web-7" }]);
    expect(findings[0].title).toContain("39 more");
    expect(findings[0].cost).toMatch(/^For web-7 alone: /);
  });
});

describe("Flapping", () => {
  const behavior = (seconds) => ({ scaleDown: { stabilizationWindowSeconds: seconds } });
  const bursts = (duration, seconds, low = 1) => ({
    duration,
    workloads: [scaledWeb({ behavior: behavior(seconds) })],
    metrics: [cpuLoad({ steps: { "0s": 5, "5m": low }, repeat: "10m" })],
  });

  it("takes three swings", async () => {
    expect(await kindsOf(bursts("29m", 60))).toEqual([]);
    const [finding] = await findingsOf(bursts("32m", 60));
    expect(finding).toMatchObject({ kind: "Flapping", subject: "workloads.web" });
    expect(finding.evidence).toContain("from 10 to 2 pods");
  });

  it("is cured by a window longer than the lulls", async () => {
    expect(await kindsOf(bursts("1h", 360))).toEqual([]);
  });

  it("is not a wobble of a fifth", async () => {
    expect(await kindsOf(bursts("1h", 60, 4))).toEqual([]);
  });

  it("is found in node groups too", async () => {
    const workloads = [
      { name: "batch", requests: { cpu: 3 }, replicas: { steps: { "0s": 4, "5m": 1 }, repeat: "20m" } },
    ];
    const [finding] = await findingsOf({ duration: "70m", nodeGroups: [group()], workloads });
    expect(finding).toMatchObject({ kind: "Flapping", subject: "nodeGroups.general" });
  });
});

describe("an HPA that cannot work", () => {
  const outage = (until) => ({
    duration: "30m",
    workloads: [scaledWeb()],
    metrics: [cpuLoad({ "0s": 2, "10m": null, [until]: 2 })],
  });

  it("takes three minutes without its metric", async () => {
    expect(await kindsOf(outage("12m45s"))).toEqual([]);
    expect(await kindsOf(outage("13m"))).toEqual(["MetricUnreadable"]);
  });

  it("names the container that lacks a request", async () => {
    const containers = [{ name: "app", resources: { requests: { cpu: 1 } } }, { name: "proxy" }];
    const workloads = [{ name: "web", containers, hpa: { maxReplicas: 5, metrics: [CPU_AT_50] } }];
    const [finding] = await findingsOf({ duration: "10m", workloads, metrics: [cpuLoad(1)] });
    expect(finding.evidence).toContain("container proxy has no cpu request");
  });

  it("counts a failing scale API only while it fails", async () => {
    const events = [{ at: "5m", scaleApiFailure: { workload: "web", verb: "update", for: "4m" } }];
    const [finding] = await findingsOf({
      duration: "1h",
      workloads: [scaledWeb()],
      metrics: [cpuLoad({ "0s": 1, "5m": 2, "8m": 1 })],
      events,
    });
    expect(finding).toMatchObject({ kind: "HpaCannotScale", title: "The HPA of web could not scale it for 4m" });
  });

  it("minds zero replicas only where there is demand", async () => {
    const off = (total) => ({
      duration: "10m",
      workloads: [scaledWeb({}, { replicas: 0 })],
      metrics: [cpuLoad(total)],
    });
    expect(await kindsOf(off(0))).toEqual([]);
    expect(await kindsOf(off(1))).toEqual(["HpaCannotScale"]);
  });
});

it("does not mind a write to replicas that the HPA agrees with", async () => {
  const events = [{ at: "2m", set: { "workloads.web.replicas": 2 } }];
  expect(
    await kindsOf({ duration: "20m", workloads: [scaledWeb({}, { replicas: 8 })], metrics: [cpuLoad(1)], events }),
  ).toEqual([]);
});

it("does not mind memory that follows the load", async () => {
  const metrics = [
    { type: "Resource", resource: { name: "memory", target: { type: "Utilization", averageUtilization: 80 } } },
  ];
  const scenario = (load) => ({
    duration: "1h",
    workloads: [scaledWeb({ metrics }, { replicas: 4 })],
    metrics: [{ workload: "web", name: "memory", ...load }],
  });
  expect(await kindsOf(scenario({ total: "2800Mi" }))).toEqual([]);
  expect(await kindsOf(scenario({ perPod: "700Mi" }))).toEqual(["MemoryNeverScalesIn"]);
});

describe("SlowScaleUp", () => {
  const rush = (more, nodeGroups = [group({ provisionTime: "2m" })]) => ({
    duration: "20m",
    nodeGroups,
    workloads: [scaledWeb({}, { replicas: 4, startupTime: "45s" })],
    metrics: [cpuLoad({ "0s": 2, "5m5s": 4 }, more)],
  });

  it("divides the wait among HPA, autoscaler, node and pod", async () => {
    // The HPA's next pass is at 5m15s, the autoscaler's next loop at 5m20s; then 2m + 30s for the node.
    const [finding] = await findingsOf(rush({ capacity: 0.6 }));
    expect(finding).toMatchObject({ kind: "SlowScaleUp", title: "web took 3m30s to scale up" });
    expect(finding.evidence).toContain(
      "10s for the HPA to ask for it, 5s for the autoscaler to ask for a node, 2m30s for the node to boot, 45s for the pod to start",
    );
    expect(finding.suggestion).toContain("provisionTime");
  });

  it("is no finding while the old pods carry the load, unless nodes take five minutes", async () => {
    expect(await kindsOf(rush({ capacity: 1 }))).toEqual([]);
    expect(await kindsOf(rush({ capacity: 1 }, [group({ provisionTime: "264s" })]))).toEqual([]);
    expect(await kindsOf(rush({ capacity: 1 }, [group({ provisionTime: "265s" })]))).toEqual(["SlowScaleUp"]);
  });
});
