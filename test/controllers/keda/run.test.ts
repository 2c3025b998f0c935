import fc from "fast-check";
import { expect, test } from "vitest";
import { watchForFindings } from "../../../src/analysis/findings/diagnosis.js";
import { simulate, startSimulation } from "../../../src/simulation/simulate.js";
import { checkClusters } from "../../properties/random-cluster.js";
import { folderWith, runCli } from "../../support/cli.js";
import { group, node } from "../../support/cluster.js";
import { play } from "../../support/play.js";
import { scenarioFrom } from "../../support/scenario.js";

const trigger = (type, metadata = {}) => ({ type, name: "in", metadata });
const SQS = trigger("aws-sqs-queue", { queueLength: "1" });
const scenario = (workload, keda, entry, more = {}) => ({
  duration: "30m",
  workloads: [{ name: "w", ...workload, keda: { triggers: [SQS], ...keda } }],
  metrics: [{ workload: "w", name: "in", ...entry }],
  ...more,
});
const JOB = { kind: "ScaledJob", runTime: "2m" };

test.each([
  // 59 div 10 is not above 5, so the lag passes uncut.
  [{}, 59, 6],
  [{}, 60, 5],
  [{ allowIdleConsumers: "true" }, 200, 20],
  [{ ensureEvenDistributionOfPartitions: "true" }, 21, 5],
])("Kafka with %j, 5 partitions and a lag of %i asks for %i pods", async (metadata, value, pods) => {
  const run = await play(
    scenario({ replicas: 1 }, { triggers: [trigger("kafka", metadata)] }, { value, partitions: 5 }),
  );
  expect(run.at("10m", "workloads.w.replicas")).toBe(pods);
});

test("an evicted job's message goes back, and its wait runs until it is last taken", async () => {
  const more = { nodes: [node("a"), node("b")], events: [{ at: 50, drain: { nodes: ["a"] } }] };
  const run = await play(scenario({ ...JOB, startupTime: 10 }, {}, { queue: { bursts: { "0s": 1 } } }, more));
  expect(run.summary.metrics["w:in"]).toMatchObject({ messages: 1, messagesLeft: 0, waitMax: 60 });
  expect(run.changes("workloads.w.replicas")).toEqual([
    [0, 1],
    [180, 0],
  ]);
});

test("activeDeadlineSeconds ends a job, and the next poll makes another for its message", async () => {
  const run = await play(scenario({ ...JOB, activeDeadlineSeconds: 45 }, {}, { queue: { bursts: { "0s": 1 } } }));
  expect(run.changes("workloads.w.replicas").slice(0, 4)).toEqual([
    [0, 1],
    [45, 0],
    [60, 1],
    [105, 0],
  ]);
});

test("a Deployment's pod runs CI jobs one after another", async () => {
  const triggers = [{ type: "github-runner", metadata: { owner: "acme", labels: "build" } }];
  const run = await play({
    duration: "20m",
    workloads: [{ name: "w", startupTime: 10, keda: { maxReplicaCount: 1, triggers } }],
    jobs: [{ at: 20, count: 2, duration: "1m" }],
  });
  // Woken at 30s and ready at 40s.
  expect(run.summary.runners.w).toMatchObject({ jobs: 2, jobsUnfinished: 0, waitMean: 50, waitMax: 80 });
  expect(run.at("20m", "workloads.w.replicas")).toBe(0);
});

const COLD = scenario(
  { requests: { cpu: 1 }, startupTime: 20 },
  { maxReplicaCount: 2 },
  { queue: { bursts: { "70s": 60 }, perPod: 1 } },
  {
    nodeGroups: [group("g", { provisionTime: 60, startupTime: 30 })],
  },
);

test("a burst brings a pod and a node from zero, and both go again", async () => {
  const run = await play(COLD);
  // The poll at 90s wakes it, the loop at 100s asks for a node, and that takes 90s and the pod 20s.
  expect(run.changes("workloads.w.ready")[1][0]).toBe(210);
  expect(["workloads.w.replicas", "nodeGroups.g.nodes"].map((signal) => run.at("30m", signal))).toEqual([0, 0]);
});

test.each([
  ["70s", "KEDA's poll at 1m found: in 0, not above activation 0"],
  ["95s", "KEDA's poll at 1m30s found: woken: in 60"],
  ["6m", "cooldownPeriod ends at 8m30s"],
])("explains the workload at %s", async (at, text) => {
  const { stdout } = await runCli(["explain", "s.json", "w", "--at", at], { cwd: folderWith({ "s.json": COLD }) });
  expect(stdout.replace(/\s+/g, " ")).toContain(text);
});

const blips = Object.fromEntries(
  [0, 4, 8, 12, 16, 20, 24, 28].flatMap((at) => [
    [`${at}m`, 1],
    [`${at}m20s`, 0],
  ]),
);

test.each([
  ["ColdStart", COLD, "20s for KEDA's next poll, 1m40s for a node, 20s for the pod to start"],
  [
    "NeverWakes",
    scenario({}, { triggers: [trigger("redis", { activationListLength: "9" })] }, { value: 9 }),
    "peaked at 9",
  ],
  ["NeverSleeps", scenario({}, {}, { value: blips }), "cooldownPeriod is 5m"],
  [
    "MorePodsThanPartitions",
    scenario({}, { triggers: [trigger("kafka")] }, { value: 39, partitions: 3 }),
    "4 pods for 3",
  ],
  [
    "TimeInFallback",
    scenario({}, { fallback: { failureThreshold: 3, replicas: 2 } }, { value: { "0s": 1, "5m": null } }),
    "asks for 2",
  ],
  [
    "InertKedaSettings",
    scenario({}, { minReplicaCount: 1, cooldownPeriod: 60 }, { value: 1 }),
    "cooldownPeriod of w does nothing",
  ],
  [
    "CountRestoredAfterWake",
    scenario({}, { cooldownPeriod: 30 }, { value: { "0s": 4, "2m": 0, "4m": 1 } }),
    "back to 4 pods",
  ],
])("finds %s", async (kind, input, text) => {
  const resolved = await scenarioFrom(input);
  const watch = watchForFindings(resolved);
  const finding = watch.finish(simulate(resolved, watch.plan)).find((each) => each.kind === kind);
  expect(JSON.stringify(finding)).toContain(text);
});

const load = fc.record({
  rate: fc.constantFrom(0, 0.05, 0.2, 0.5),
  burst: fc.nat(30),
  perJob: fc.integer({ min: 1, max: 4 }),
  strategy: fc.constantFrom("default", "accurate", "eager"),
  idleTime: fc.constantFrom(0, 20, undefined),
  activeDeadlineSeconds: fc.constantFrom(100, undefined),
  lossAt: fc.nat(600),
});

test("each message is waiting, held or done", () =>
  checkClusters(
    40,
    async ({ rate, burst, perJob, strategy, lossAt, ...job }) => {
      const queue = { arrivals: rate, bursts: { "0s": burst }, perJob };
      const more = {
        nodeGroups: [group("g", { size: 2 })],
        events: [{ at: lossAt, nodeLoss: { group: "g", count: 1 } }],
      };
      const input = scenario(
        { ...JOB, ...job, requests: { cpu: 1 } },
        { scalingStrategy: { strategy } },
        { queue },
        more,
      );
      const { world, advanceTo } = startSimulation(await scenarioFrom(input));
      const [messages] = world.demand.messageQueuesOf("w");
      for (let at = 0; at <= 1200; at += 20) {
        advanceTo(at * 1000);
        expect(messages.waiting + messages.held + messages.done).toBe(burst + Math.round(rate * at));
        expect(messages.held).toBeLessThanOrEqual(world.workloads.get("w").readyPods * perJob);
      }
    },
    load,
  ));

test("with a fallback, which counts every read, tracing changes no decision", () =>
  checkClusters(
    30,
    async ({ rate, burst, lossAt }) => {
      const queue = {
        arrivals: { "0s": rate, "5m": 0, "15m": rate * 10, "18m": null, "21m": 0 },
        bursts: { [lossAt]: burst },
        perPod: 0.5,
      };
      const input = scenario(
        {},
        { cooldownPeriod: burst * 10, fallback: { failureThreshold: 2, replicas: 3 } },
        { queue },
      );
      // A traced HPA makes every pass in full.
      const [plain, fast] = [await play(input, { traced: true }), await play(input)];
      expect(fast.decisions).toEqual(plain.decisions.filter(({ routine }) => !routine));
    },
    load,
  ));
