import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { simulate, startSimulation } from "../../../../src/simulation/simulate.js";
import { GitHub } from "../../../../src/world/github/github.js";
import { RunnerPool } from "../../../../src/controllers/runners/run/pools/runner-pool.js";
import { Runner } from "../../../../src/controllers/runners/run/pools/runner.js";
import { BUSY, QUEUE, webhookTrigger } from "../../../support/runner-pool.js";
import { scenarioFrom } from "../../../support/scenario.js";

const DAY = 86_400;
const moment = fc.nat(1800);
const scaling = fc.oneof(
  fc.record({ replicas: fc.record({ 0: fc.nat(4), 300: fc.nat(4), 900: fc.nat(4) }), ephemeral: fc.boolean() }),
  fc.record({ scaleSet: fc.record({ minRunners: fc.nat(2), maxRunners: fc.integer({ min: 2, max: 6 }) }) }),
  fc.record({
    ephemeral: fc.boolean(),
    autoscaler: fc.record({
      minReplicas: fc.nat(2),
      maxReplicas: fc.integer({ min: 2, max: 6 }),
      scaleDownDelaySecondsAfterScaleOut: fc.constantFrom(0, 300),
      metrics: fc.constantFrom([], [QUEUE], [BUSY], [BUSY, QUEUE]),
      scaleUpTriggers: fc.constantFrom([], webhookTrigger("5m")),
    }),
  }),
);
const burst = fc.record({
  at: moment,
  count: fc.integer({ min: 1, max: 8 }),
  duration: fc.constantFrom(0, 60, { median: 200, p95: 2000 }),
  runsOn: fc.constantFrom(["p0"], ["p1"], ["linux"]),
});
const fault = fc.oneof(
  fc.record({ at: moment, nodeLoss: fc.constant({ group: "g", count: 1 }) }),
  fc.record({
    at: moment,
    nodeFailure: fc.record({ group: fc.constant("g"), count: fc.constant(1), for: fc.constantFrom(100, 500) }),
  }),
  fc.record({
    at: moment,
    githubApiFailure: fc.record({
      call: fc.constantFrom("listJobs", "listRuns", "listRunners"),
      for: fc.constant(200),
    }),
  }),
);
const scenarios = fc
  .record({
    seed: fc.nat(99),
    rules: fc.constantFrom("v1.34", "classic"),
    pools: fc.array(fc.tuple(scaling, fc.constantFrom(0, 25)), { minLength: 2, maxLength: 2 }),
    jobs: fc.array(burst, { minLength: 1, maxLength: 8 }),
    events: fc.array(fault, { maxLength: 4 }),
  })
  .map(({ pools, jobs, ...rest }) =>
    structuredClone({
      ...rest,
      duration: DAY + 900,
      clusterAutoscaler: {
        "scan-interval": "2m",
        "scale-down-unneeded-time": "1m",
        "skip-nodes-with-custom-controller-pods": false,
      },
      nodeGroups: [{ name: "g", size: 2, maxSize: 3, allocatable: { cpu: 3, memory: "8Gi" } }],
      jobs: jobs.map((job) => ({ ...job, repository: "acme/app" })),
      runners: pools.map(([fields, startupTime], index) => ({
        name: `p${index}`,
        repository: "acme/app",
        requests: { cpu: 1 },
        startupTime,
        ...(fields.scaleSet ? {} : { labels: ["p0", "p1"].slice(index) }),
        ...fields,
      })),
    }),
  );

/** Follows each job from outside, by listening to what GitHub and the runners tell each other. */
function keepLedger() {
  const ledger = { running: new Map(), ended: new Map(), timedOut: 0 };
  const [{ take }, { complete }] = [Runner.prototype, GitHub.prototype];
  vi.spyOn(Runner.prototype, "take").mockImplementation(function (job) {
    expect([...ledger.running.values()].includes(this), "the runner already has a job").toBe(false);
    expect(ledger.running.has(job) || ledger.ended.has(job), "the job has started before").toBe(false);
    ledger.running.set(job, this);
    take.call(this, job);
  });
  vi.spyOn(GitHub.prototype, "complete").mockImplementation(function (job, pool, outcome) {
    expect(ledger.running.delete(job), "the job was running").toBe(true);
    ledger.ended.set(job, outcome);
    complete.call(this, job, pool, outcome);
  });
  return ledger;
}

function checkPool({ runners: roster, account }) {
  const runners = [...roster.leaving, ...roster.staying];
  const recount = { pending: 0, starting: 0, idle: 0, busy: 0, offline: 0, podless: 0 };
  for (const runner of runners) recount[runner.trueStage()]++;
  expect(roster.counts).toEqual(recount);
  expect([account.idle.length, account.running]).toEqual([recount.idle, runners.filter(({ work }) => work).length]);
  expect(account.queued).toBe(account.queues.flatMap(({ jobs }) => [...jobs]).length);
  expect(account.queued > 0 && recount.idle > 0, "a runner idles while its jobs wait").toBe(false);
  const ages = runners.map(({ createdAtMs }) => createdAtMs);
  expect(ages, "leaving runners are the oldest").toEqual(ages.toSorted((a, b) => a - b));
}

afterEach(() => vi.restoreAllMocks());

test("every job is in exactly one state, no runner has two, and every count equals a recount", async () => {
  const seen = { lost: 0, timedOut: 0 };
  const property = fc.asyncProperty(scenarios, async (written) => {
    vi.restoreAllMocks();
    const ledger = keepLedger();
    const pools = vi.spyOn(RunnerPool.prototype, "populate").mock.contexts;
    const onDecision = ({ reason, details }) => reason === "JobTimedOut" && (ledger.timedOut += details.count);
    const simulation = startSimulation(await scenarioFrom(written), { onDecision });
    const servable = written.jobs.filter(
      ({ runsOn }) => runsOn[0] !== "linux" || written.runners.some((pool) => !pool.scaleSet),
    );
    const count = (jobs) => jobs.reduce((sum, job) => sum + job.count, 0);
    const queued = () => new Set(pools.flatMap(({ account }) => account.queues.flatMap(({ jobs }) => [...jobs])));
    for (let seconds = 0; seconds <= 2400; seconds += 100) {
      simulation.advanceTo(seconds * 1000);
      pools.forEach(checkPool);
      const placed = new Set([...queued(), ...ledger.running.keys(), ...ledger.ended.keys()]);
      expect(placed.size).toBe(queued().size + ledger.running.size + ledger.ended.size);
      expect(placed.size).toBe(count(servable.filter(({ at }) => at <= seconds)));
    }
    const figures = Object.values(simulation.finish().summary.runners);
    const total = (name) => figures.reduce((sum, pool) => sum + pool[name], 0);
    const unservedTimeouts = count(written.jobs.filter((job) => !servable.includes(job) && job.at <= 900));
    expect(total("jobs")).toBe(count(servable));
    expect(total("jobsUnfinished")).toBe(queued().size + ledger.running.size);
    expect(total("jobsLost")).toBe([...ledger.ended.values()].filter((outcome) => outcome === "lost").length);
    expect(total("jobsTimedOut")).toBe(ledger.timedOut - unservedTimeouts);
    expect(total("jobsUnfinished") + total("jobsTimedOut") + ledger.ended.size).toBe(count(servable));
    seen.lost += total("jobsLost");
    seen.timedOut += total("jobsTimedOut");
  });
  await fc.assert(property, { seed: 4, numRuns: 60 });
  expect(Math.min(seen.lost, seen.timedOut)).toBeGreaterThan(0);
});

test("tracing changes no result", async () => {
  const property = fc.asyncProperty(scenarios, async (written) => {
    const scenario = await scenarioFrom({ ...written, duration: "1h" });
    const [plain, traced] = [false, true].map((traces) => {
      const decisions = [];
      const onDecision = (decision) => decision.routine || decisions.push(decision);
      return { summary: simulate(scenario, { traces: () => traces, onDecision }).summary, decisions };
    });
    expect(traced).toEqual(plain);
  });
  await fc.assert(property, { seed: 5, numRuns: 30 });
});
