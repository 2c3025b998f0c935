import { expect, test } from "vitest";
import { RUNNER_REASONS } from "../../../src/controllers/runners/model/decisions.js";
import { BUSY, playPool, QUEUE, webhookTrigger } from "../../support/runner-pool.js";

const scaled = (fields, pool = {}) => ({ ...pool, autoscaler: { minReplicas: 0, maxReplicas: 10, ...fields } });
const jobs = (count, fields = {}) => [{ at: 0, count, duration: 100, ...fields }];
const morning = { startTime: "2026-01-05T00:00:00Z", endTime: "2026-01-05T09:00:00Z", minReplicas: 4 };
const lossOfA = {
  nodes: [{ name: "a", allocatable: { cpu: 1, memory: "1Gi" } }],
  events: [{ at: 9, nodeLoss: { nodes: ["a"] } }],
};

/** For each reason: its first line in a small scenario. */
const LINES = {
  QueuedAndRunningJobs: [
    "0 of 0 runners busy, so 3 queued + 0 running jobs",
    scaled({ metrics: [BUSY, QUEUE] }),
    jobs(3),
  ],
  AboveBusyThreshold: [
    "2 of 2 runners busy (100%), at least 75%: 2 + 3 → 5",
    scaled({ minReplicas: 2, metrics: [{ ...BUSY, scaleUpThreshold: "0.75", scaleUpAdjustment: 3 }] }),
    jobs(2),
  ],
  BelowBusyThreshold: [
    "0 of 9 runners busy (0%), below 30%: 9 × 0.7 → 6",
    scaled({ metrics: [BUSY] }, { replicas: 9 }),
    [],
  ],
  WithinBusyThresholds: [
    "1 of 2 runners busy (50%), between 30% and 80%",
    scaled({ minReplicas: 2, metrics: [BUSY] }),
    jobs(1),
  ],
  CapacityReservations: [
    "minReplicas 1 + 2 reserved",
    scaled({ minReplicas: 1, scaleUpTriggers: webhookTrigger() }),
    jobs(2),
  ],
  MinReplicas: [
    "1 queued + 0 running jobs: raised to minReplicas 2",
    scaled({ minReplicas: 2, metrics: [QUEUE] }),
    jobs(1),
  ],
  ScheduledOverride: [
    "no job counted, so the scheduled minimum of 4 (until 9h)",
    scaled({ metrics: [QUEUE], scheduledOverrides: [morning] }),
    [],
  ],
  MaxReplicas: [
    "12 queued + 0 running jobs: wants 12, limited by maxReplicas 10",
    scaled({ metrics: [QUEUE] }),
    jobs(12),
  ],
  ScaleDownDelay: [
    "no job counted: wants 0, held by the scale-down delay until 10m",
    scaled({ metrics: [QUEUE] }),
    jobs(2),
  ],
  CachedReplicas: ["2 cached until 9m50s", scaled({}), jobs(2), { rules: "classic" }],
  StuckAtZero: [
    "stuck at 0 with 2 jobs queued: 0 of 0 runners busy; no metric or webhook looks at the queue",
    scaled({ metrics: [BUSY] }),
    jobs(2),
  ],
  AssignedJobs: ["1 job queued or running + 1 spare", { scaleSet: { minRunners: 1 } }, jobs(1)],
  MaxRunners: [
    "3 jobs queued or running + 0 spares: wants 3, limited by maxRunners 2",
    { scaleSet: { maxRunners: 2 } },
    jobs(3),
  ],
  RunnerAutoscalingFailure: [
    "the pass failed: GitHub's API failed to list the runners",
    scaled({ metrics: [BUSY] }),
    [],
    { events: [{ at: 0, githubApiFailure: { call: "listRunners" } }] },
  ],
  FixedReplicas: ["replicas is 2; 0 of 2 online busy", { replicas: 2 }, []],
  JobsNotCounted: [
    `the autoscaler overlooks 1 queued job for [linux] in acme/app: the pool's labels do not include "linux"`,
    scaled({ scaleUpTriggers: webhookTrigger() }),
    jobs(1, { runsOn: ["linux"] }),
  ],
  NoMatchingPool: ["no pool can run jobs for [arm64] in acme/app: ci lacks arm64", {}, jobs(1, { runsOn: ["arm64"] })],
  JobLost: ["a job was lost after 9s: the pod of runner ci-1 vanished with a", {}, jobs(1), lossOfA],
  JobCancelled: ["a running job was cancelled 20s after it arrived", {}, jobs(1, { cancelAfter: 20 })],
  GracefulStop: [
    "runner ci-1 is told to stop, and waits up to 20s for its job, which has 1m31s left",
    { gracefulStopTimeout: 20 },
    jobs(1),
    { ...lossOfA, events: [{ at: 9, drain: { nodes: ["a"] } }] },
  ],
  JobTimedOut: ["1 job failed after 1d in the queue", { replicas: 0 }, jobs(1), { duration: "1d" }],
  JobRanTooLong: ["GitHub ended the job on runner ci-1 after 5d", {}, jobs(1, { duration: "6d" }), { duration: "5d" }],
};

test.each(Object.keys(RUNNER_REASONS))("%s is reached and shows its numbers", async (reason) => {
  const [line, pool, sources, rest] = LINES[reason];
  const { because } = await playPool(pool, sources, rest, true);
  expect(because(reason)[0].message).toBe(line);
});
