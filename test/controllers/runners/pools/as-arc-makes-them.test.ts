import { describe, expect, test } from "vitest";
import { node } from "../../../support/cluster.js";
import { play } from "../../../support/play.js";
import { attempt } from "../../../support/scenario.js";

const pool = (more) => ({ name: "r", repository: "acme/app", requests: { cpu: 1 }, ...more });
const drain = [{ at: "2m", drain: { nodes: ["a"] } }];

test.each([
  ["a node selector", { nodeSelector: { "kubernetes.io/arch": "arm64" } }],
  ["its only machines", {}],
])("a runner has GitHub's label for the architecture of %s", async (_, more) => {
  const run = await play({
    duration: "5m",
    nodeGroups: [{ name: "g", minSize: 1, maxSize: 1, instanceType: "m7g.2xlarge" }],
    runners: [pool({ replicas: 2, ...more })],
    jobs: ["ARM64", "x64"].map((label) => ({ at: 0, duration: "1h", runsOn: ["self-hosted", label] })),
  });
  expect([run.at(60, "runners.r.busy"), run.decided("NoMatchingPool")[0].details.runsOn[1]]).toEqual([1, "x64"]);
});

test("a scale set answers to its name and to its labels", async () => {
  const jobs = [["r"], ["big"]].map((runsOn) => ({ at: 0, duration: "1h", runsOn }));
  const run = await play({ duration: "5m", runners: [pool({ scaleSet: { scaleSetLabels: ["big"] } })], jobs });
  expect(run.at(60, "runners.r.busy")).toBe(2);
});

test.each([
  ["acme/app", 3],
  ["Acme/App", 0],
])("a webhook from %s reserves %i runners", async (repository, desired) => {
  const autoscaler = { minReplicas: 0, maxReplicas: 9, scaleUpTriggers: [{ githubEvent: { workflowJob: {} } }] };
  const run = await play({
    duration: "5m",
    runners: [pool({ autoscaler })],
    jobs: [{ at: 30, count: 3, duration: "1h", repository }],
  });
  expect(run.at(60, "runners.r.desired")).toBe(desired);
});

test.each([
  // Evicted at 120s with 60s of work left.
  [60, 90, 0, 180],
  [59, 90, 1, 179],
  [600, 30, 1, 150],
])(
  "with a stop timeout of %is and a grace period of %is, %i job is lost and the pod is gone at %is",
  async (gracefulStopTimeout, terminationGracePeriodSeconds, lost, goneAt) => {
    const runners = [pool({ gracefulStopTimeout, terminationGracePeriodSeconds })];
    const run = await play({
      duration: "5m",
      nodes: [node("a")],
      runners,
      jobs: [{ at: 0, duration: "3m" }],
      events: drain,
    });
    expect([run.summary.runners.r.jobsLost, run.changes("nodes.a.pods").at(-1)]).toEqual([lost, [goneAt, 0]]);
  },
);

test("a cancelled job frees its runner or its place in the queue", async () => {
  const run = await play({
    duration: "5m",
    runners: [pool({})],
    jobs: [{ at: 10, count: 2, duration: "1h", cancelAfter: "1m" }],
  });
  expect([run.at(69, "runners.r.busy"), run.at(70, "runners.r.busy"), run.at(70, "runners.r.queued")]).toEqual([
    1, 0, 0,
  ]);
  expect(run.summary.runners.r).toMatchObject({ jobs: 2, jobsCancelled: 2, jobsLost: 0, jobsUnfinished: 0 });
});

test("a failed pass is tried again before the next period", async () => {
  const autoscaler = {
    minReplicas: 0,
    maxReplicas: 9,
    metrics: [{ type: "TotalNumberOfQueuedAndInProgressWorkflowRuns" }],
  };
  const events = [{ at: 55, githubApiFailure: { call: "listRuns", for: 8 } }];
  const run = await play({
    duration: "5m",
    runners: [pool({ autoscaler })],
    jobs: [{ at: 30, duration: "1h" }],
    events,
  });
  // It fails at 60s. The waits double from 5ms, so the first try after 63s is the tenth: 5ms × (2^10 − 1) later.
  expect([run.at(65, "runners.r.desired"), run.at(66, "runners.r.desired")]).toEqual([0, 1]);
});

describe("a scale set in kubernetes mode", () => {
  const env = [
    { name: "ACTIONS_RUNNER_CONTAINER_HOOKS", value: "/home/runner/k8s/index.js" },
    { name: "ACTIONS_RUNNER_CONTAINER_HOOK_TEMPLATE", value: "/hooks/content" },
  ];
  const spec = { containers: [{ name: "runner", env }], volumes: [{ name: "hooks", configMap: { name: "hooks" } }] };
  const scaleSet = {
    apiVersion: "actions.github.com/v1alpha1",
    kind: "AutoscalingRunnerSet",
    metadata: { name: "r" },
    spec: { githubConfigUrl: "https://github.com/acme", template: { spec } },
  };
  const content = "spec:\n  containers:\n    - name: $job\n      resources: { requests: { cpu: 3 } }\n";
  const template = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "hooks" }, data: { content } };
  const scenario = (...manifests) => ({
    duration: "9m",
    manifests,
    nodes: [node("a")],
    jobs: [{ at: 0, count: 2, duration: "2m" }],
  });

  test("sizes its workflow pods by the hook template", async () => {
    const run = await play(scenario(scaleSet, template));
    expect([
      run.at(60, "cluster.cpuRequested"),
      run.at(180, "cluster.cpuRequested"),
      run.summary.runners.r.jobsLost,
    ]).toEqual([3, 0, 1]);
  });

  test("warns without one", async () => {
    expect((await attempt(scenario(scaleSet))).warnings).toEqual([expect.stringContaining("no hook template")]);
  });
});
