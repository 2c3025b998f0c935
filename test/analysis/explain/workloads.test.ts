import { describe, expect, it } from "vitest";
import { explained } from "../../support/explain.js";
import { CPU_AT_50, cpuLoad, group, scaledWeb } from "../../support/parts.js";

const web = (total, hpa = {}, load = {}) => ({
  duration: "10m",
  workloads: [scaledWeb(hpa, { replicas: 4 })],
  metrics: [cpuLoad(total, load)],
});

describe("a workload", () => {
  const onePod = { behavior: { scaleUp: { policies: [{ type: "Pods", value: 1, periodSeconds: 600 }] } } };
  it.each([
    [web(2.1), "4 replicas: cpu is within the 10% tolerance"],
    [web({ "0s": 2, "10m": 3 }), "6 replicas: cpu is above its target, and asks for 6"],
    [web(1.6), "4 replicas: cpu is below its target, but rounded up it still asks for 4"],
    [web({ "0s": 2, "8m": 1 }), "cpu asks for 2, but the scale-down window holds the count until 12m45s"],
    [web(5, { maxReplicas: 4 }), "cpu asks for 10, but maxReplicas is 4"],
    [web(0.5, { minReplicas: 4 }), "cpu asks for 1, but minReplicas is 4"],
    [web({ "0s": 2, "5m": 5 }, onePod), "5 replicas: cpu asks for 10, but the scale-up policy allows no more"],
    [{ duration: "5m", workloads: [{ name: "web", kind: "Job", runTime: "1m" }] }, "a Job runs that many pods once"],
    [web({ "0s": 2, "5m": null }), "cannot read cpu: outage"],
    [
      { ...web(2), events: [{ at: "9m59s", set: { "workloads.web.replicas": 9 } }], duration: "9m59s" },
      "its HPA has not passed since",
    ],
  ])("says which rule had the last word (%#)", async (scenario, words) => {
    expect((await explained(scenario, "web")).answer).toContain(words);
  });

  it("shows each metric's arithmetic, and which decides", async () => {
    const queue = {
      type: "External",
      external: { metric: { name: "queue" }, target: { type: "AverageValue", averageValue: 10 } },
    };
    const scenario = {
      ...web(1, { metrics: [CPU_AT_50, queue] }),
      metrics: [cpuLoad(1), { name: "queue", value: 60 }],
    };
    expect((await explained(scenario, "web", "0s")).said("metric").split("\n")).toEqual([
      "cpu 25% of request, target 50%: 4 × 0.5 → 2",
      "queue 15 a pod, target 10: 4 × 1.5 → 6 (the highest, so it decides)",
    ]);
  });

  it("shows what the pods set aside did to the ratio", async () => {
    // Two pods at 25% and two assumed to be at 100% average 62%.
    const { said } = await explained(web(1, {}, { missingPods: 2 }), "web");
    expect(said("set aside")).toMatch(/2 pods without a sample.* from 0.5 to 1.24/);
  });

  const pending = (more) => ({
    duration: "1m",
    nodeGroups: [group()],
    workloads: [{ name: "web", replicas: 2, requests: { cpu: 3 } }],
    ...more,
  });

  it("says why no node and no group takes its pending pods", async () => {
    const nodeGroups = [
      group({ maxSize: 1 }),
      group({ name: "tiny", minSize: 0, allocatable: { cpu: 1, memory: "1Gi" } }),
    ];
    const { answer, said } = await explained(pending({ nodeGroups }), "web");
    expect(answer).toContain("web has 1 pending pod");
    expect(answer).toContain("general is at its maxSize of 1; tiny does not fit (not enough cpu)");
    expect(said("no node")).toBe("0/1 nodes are available: 1 Insufficient cpu.");
  });

  it.each([
    ["0s", {}, "too new"],
    ["10s", {}, "general has just been asked for 1 node"],
    ["1m", {}, "on their way"],
    ["1m", { clusterAutoscaler: false }, "turned off"],
  ])("follows a pending pod at %s", async (at, more, words) => {
    expect((await explained(pending(more), "web", at)).answer).toContain(words);
  });
});

describe("a runner pool", () => {
  const pool = (runner, more = {}) => ({
    duration: "30m",
    runners: [{ name: "ci", repository: "acme/app", startupTime: "20s", ...runner }],
    jobs: [{ at: "1m", count: 3, duration: "5m" }],
    ...more,
  });
  const hooked = {
    autoscaler: {
      minReplicas: 0,
      maxReplicas: 5,
      scaleUpTriggers: [{ githubEvent: { workflowJob: {} }, duration: "30m" }],
    },
  };

  it("gives its reservations, then its hold", async () => {
    const starting = await explained(pool(hooked), "ci", "1m10s");
    expect(starting.answer).toContain("3 queued jobs wait for 3 runners to start");
    expect(starting.said("reserved")).toContain("3 runners");
    expect((await explained(pool(hooked), "ci", "9m")).said("hold")).toContain("until 11m3s");
  });

  it("says that jobs wait for a busy runner at the maximum", async () => {
    const { answer } = await explained(pool({ scaleSet: { minRunners: 0, maxRunners: 2 } }), "ci", "3m");
    expect(answer).toContain("limited by maxRunners 2. 1 queued job waits for a runner to come free");
  });

  it("follows jobs to its own pending pods", async () => {
    const scenario = pool(
      { scaleSet: { minRunners: 0, maxRunners: 5 }, requests: { cpu: 3 } },
      { nodeGroups: [group({ maxSize: 1 })] },
    );
    const { answer, said } = await explained(scenario, "ci", "3m");
    expect(answer).toContain("room on a node for 2 runners");
    expect(answer).toContain("general is at its maxSize of 1");
    expect(said("no node")).toContain("not enough cpu");
  });

  it("says why it cannot leave zero", async () => {
    const autoscaler = { minReplicas: 0, maxReplicas: 5, metrics: [{ type: "PercentageRunnersBusy" }] };
    expect((await explained(pool({ autoscaler }), "ci")).answer).toContain(
      "wait for a scale-up, but no metric or webhook looks at the queue",
    );
  });
});
