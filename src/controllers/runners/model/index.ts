import type { JobSourceSpec } from "../../../model/github.js";
import type { Scope } from "../../../model/scope.js";
import { signal } from "../../../model/signals.js";
import type { RunnerDecision } from "./decisions.js";
import type { RunnerAutoscalerSpec, RunnerControllerSpec, RunnerPoolSpec, ScaleSetSpec } from "./spec.js";

const FIGURES = {
  jobs: signal("count", "Jobs that arrived"),
  jobsUnfinished: signal("count", "Jobs still queued or running at the end"),
  jobsLost: signal("count", "Jobs whose runner lost its pod, or whose workflow pod was refused or lost"),
  jobsTimedOut: signal("count", "Jobs that GitHub failed after 24 hours in the queue"),
  jobsCancelled: signal("count", "Jobs that were cancelled, queued or running"),
  waitMean: signal("seconds", "Mean wait for a runner"),
  waitP50: signal("seconds", "Median wait for a runner"),
  waitP95: signal("seconds", "95th percentile of the wait for a runner"),
  waitMax: signal("seconds", "Longest wait for a runner"),
  runnerHours: signal("hours", "Time that runners were online"),
  idleHours: signal("hours", "Time that runners were online without a job"),
  peakRunners: signal("count", "The most runners online at once"),
};

export const RUNNERS_SCOPE: Scope = {
  noun: "runner pool",
  ids: ({ runners, runnerWorkloads }) => [...runners, ...runnerWorkloads].map(({ id }) => id),
  ownsPods: true,
  signals: {
    desired: signal("count", "Runners wanted"),
    online: signal("count", "Runners that GitHub can reach, busy ones included"),
    busy: signal("count", "Runners that have a job"),
    queued: signal("count", "Waiting jobs that the pool could run"),
    refused: signal("count", "Runners whose pod a quota or a limit range kept from being made"),
  },
  stateFields: ["desired", "online", "busy", "queued"],
  figures: FIGURES,
  table: {
    title: "pool",
    plotted: "online",
    always: { peakRunners: "peak", jobs: "jobs", waitP50: "wait\np50", waitP95: "wait\np95", waitMax: "wait\nmax" },
    ifAny: {
      idleHours: "idle\nhours",
      jobsUnfinished: "not\ndone",
      jobsLost: "lost",
      jobsTimedOut: "timed\nout",
      jobsCancelled: "cancelled",
    },
  },
};

declare module "../../../model/controllers.js" {
  interface Controllers {
    runners: {
      spec: {
        runners: readonly RunnerPoolSpec[];
        jobs: readonly JobSourceSpec[];
        runnerController: RunnerControllerSpec;
      };
      decision: RunnerDecision;
    };
  }
}

declare module "../../../model/events.js" {
  interface EventPayloads {
    setRunnerReplicas: { pool: string; replicas: number };
    setRunnerAutoscaler: { pool: string; autoscaler: RunnerAutoscalerSpec };
    setScaleSet: { pool: string; scaleSet: ScaleSetSpec };
  }
}

declare module "../../../model/run.js" {
  interface ScopeFigures {
    runners: keyof typeof FIGURES;
  }
}
