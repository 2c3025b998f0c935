import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { classicRules } from "../../../src/controllers/runners/run/classic-evaluation.js";
import { CURRENT_RULES } from "../../../src/controllers/runners/run/evaluation.js";
import { Reservations } from "../../../src/controllers/runners/run/reservations.js";
import { scaleSetTarget } from "../../../src/controllers/runners/run/scale-set-listener.js";
import { Activity } from "../../../src/world/github/activity.js";
import { UNSET_METRIC } from "../../support/runner-pool.js";

const { examples } = JSON.parse(readFileSync(new URL("fixtures/examples.json", import.meta.url), "utf8"));
const NOW_MS = 3_600_000;
const RULES = { current: CURRENT_RULES, classic: classicRules({ syncPeriodMs: 600_000, cacheDurationMs: null }) };

function githubOf({ workflowRuns = [], busyRunners = 0, terminatingBusyRunners = 0 }) {
  const listed = workflowRuns.filter((run) => run.hasId && !run.jobListingFails && run.jobs.length > 0);
  const activity = new Activity();
  for (const [runNumber, { jobs }] of listed.entries()) {
    const listings = jobs.map(({ labels }) => activity.queue({ repository: null, runsOn: labels }, runNumber));
    for (const [index, { status }] of jobs.entries()) {
      if (status !== "queued") activity.start(listings[index]);
      if (status === "completed") activity.complete(listings[index], "inProgress");
    }
  }
  return {
    listRuns: (names) => ({ unlistedRuns: workflowRuns.length - listed.length, routes: activity.within(names).routes }),
    listRunners: () => ({ busy: busyRunners, refusedToLeave: terminatingBusyRunners }),
  };
}

function reservedOf({ capacityReservations = [] }) {
  const reservations = new Reservations();
  const changes = capacityReservations.map(({ expiresInSeconds }) => ({
    reserveForMs: NOW_MS + expiresInSeconds * 1000,
  }));
  reservations.applyBatch(changes, Infinity, 0);
  return reservations.liveAt(NOW_MS);
}

function specOf({ minReplicas, maxReplicas, metrics, repositoryNames = [], scheduledOverrides = [] }) {
  return {
    minReplicas,
    maxReplicas,
    scaleDownDelayMs: null,
    scaleUpTriggers: [],
    metrics: metrics.map((metric) => ({ ...UNSET_METRIC, repositoryNames, ...metric })),
    scheduledOverrides: scheduledOverrides.map((override) => ({
      startEpochMs: Date.parse(override.startTime),
      endEpochMs: Date.parse(override.endTime),
      minReplicas: override.minReplicas,
      frequency: override.recurrenceRule?.frequency ?? null,
      untilEpochMs: null,
    })),
  };
}

function statusOf({ statusDesiredReplicas = null, secondsSinceLastScaleOut, cacheEntry }) {
  return {
    desiredReplicas: statusDesiredReplicas,
    lastScaleOutMs: secondsSinceLastScaleOut === undefined ? null : NOW_MS - secondsSinceLastScaleOut * 1000,
    cache: cacheEntry ? { replicas: cacheEntry.value, untilMs: NOW_MS + cacheEntry.expiresInSeconds * 1000 } : null,
  };
}

function decide(rules, { kind, input }) {
  if (kind !== "HorizontalRunnerAutoscaler") {
    return { desiredReplicas: scaleSetTarget({ maxRunners: 2 ** 31 - 1, ...input }, input.assignedJobs) };
  }
  const outcome = rules.evaluate({
    pool: { scope: { kind: input.scope, name: "acme" }, labels: input.runnerLabels ?? [] },
    spec: specOf(input),
    status: statusOf(input),
    nowMs: NOW_MS,
    epochMs: Date.parse(input.now ?? "2026-01-05T00:00:00Z"),
    replicas: input.specReplicas ?? 1,
    runners: input.runnerCount ?? 0,
    reserved: reservedOf(input),
    github: githubOf(input),
  });
  return "message" in outcome ? { error: outcome.message } : { desiredReplicas: outcome.desired };
}

test("no example is missing", () => {
  expect(examples).toHaveLength(65);
});

describe.each(Object.keys(RULES))("%s rules", (name) => {
  test.each(examples)("$id: $summary", (example) => {
    expect(decide(RULES[name], example)).toEqual(example.expected[name]);
  });
});
