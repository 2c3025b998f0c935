import { expect, it } from "vitest";
import { findingsOf, kindsOf } from "../../support/findings.js";
import { group } from "../../support/parts.js";

const pool = (more) => ({ name: "ci", repository: "acme/app", ...more });
const burst = (runner, more = {}) => ({
  duration: "2h",
  runners: [pool(runner)],
  jobs: [{ at: "1m", count: 6, duration: "10m" }],
  ...more,
});
const QUEUE = { minReplicas: 0, maxReplicas: 10, metrics: [{ type: "TotalNumberOfQueuedAndInProgressWorkflowRuns" }] };

it("finds nothing in pools that keep up", async () => {
  expect(await kindsOf(burst({ scaleSet: { minRunners: 0, maxRunners: 6 } }))).toEqual([]);
  expect(await kindsOf(burst({ autoscaler: QUEUE }))).toEqual([]);
});

it("puts waits down to the pool's maximum", async () => {
  // Three rounds of two jobs: the last two wait for two rounds.
  const findings = await findingsOf(burst({ scaleSet: { minRunners: 0, maxRunners: 2 } }));
  expect(findings).toMatchObject([{ kind: "PinnedAtMaxRunners", suggestion: "Raise maxRunners." }]);
  expect(findings[0].cost).toContain("waited up to 20m");
  expect(await kindsOf(burst({ autoscaler: { ...QUEUE, maxReplicas: 2 } }))).toEqual(["PinnedAtMaxRunners"]);
});

it("tells of a fixed pool that is too small, or empty", async () => {
  expect(await kindsOf(burst({ replicas: 3 }))).toEqual([]);
  expect(await kindsOf(burst({ replicas: 2 }))).toEqual(["JobsWaitLong"]);
  expect(await kindsOf(burst({ replicas: 0 }))).toEqual(["PoolStuckAtZero"]);
});

it("tells of an autoscaler that GitHub's outage stops", async () => {
  const outage = (time) =>
    burst({ autoscaler: QUEUE }, { events: [{ at: "0s", githubApiFailure: { call: "listRuns", for: time } }] });
  expect(await kindsOf(outage("20m"))).toEqual(["RunnerAutoscalerFails"]);
  expect(await kindsOf(outage("30s"))).toEqual([]);
});

it("tells of jobs that no pool can run", async () => {
  const [finding] = await findingsOf(
    burst({ replicas: 1 }, { jobs: [{ at: "1m", duration: "1m", runsOn: ["self-hosted", "gpu"] }] }),
  );
  expect(finding.kind).toBe("JobsFitNoPool");
  expect(finding.evidence).toContain("ci lacks gpu");
});

it("adds up the work lost with a node", async () => {
  const events = [{ at: "5m", nodeLoss: { group: "general" } }];
  const findings = await findingsOf(
    burst({ replicas: 6, requests: { cpu: "500m" } }, { nodeGroups: [group()], events }),
  );
  expect(findings).toMatchObject([
    { kind: "JobsLost", title: "ci lost 6 running jobs", cost: "24m of work has to be done again." },
  ]);
});
