import { ScenarioProblem } from "../../../model/diagnostics.js";
import { settingChanged } from "../../../model/recorder.js";
import type { Summary } from "../../../model/run.js";
import { readSeries } from "../../../model/series-reader.js";
import { GitHubEndpoints } from "../../../world/github/api.js";
import { GitHub } from "../../../world/github/github.js";
import { feedJobs } from "../../../world/github/job-feed.js";
import { PoolAccount } from "../../../world/github/pool-account.js";
import type { ControllerRun, World } from "../../../world/world.js";
import type { RunnerPoolSpec } from "../model/spec.js";
import { classicRules } from "./classic-evaluation.js";
import { CURRENT_RULES } from "./evaluation.js";
import { EphemeralRunnerSet } from "./pools/ephemeral-runner-set.js";
import { FixedReplicas } from "./pools/fixed-replicas.js";
import { RunnerDeployment } from "./pools/runner-deployment.js";
import type { PoolContext, RunnerPool } from "./pools/runner-pool.js";
import { WorkloadPool } from "./pools/workload-pool.js";
import { RunnerAutoscaler, type RunnerController } from "./runner-autoscaler.js";
import { ScaleSetListener } from "./scale-set-listener.js";
import { WebhookServer } from "./webhook-server.js";

interface RunnersContext {
  world: World;
  poolContext: PoolContext;
  controller: RunnerController;
  endpoints: GitHubEndpoints;
}

interface WiredPool {
  pool: RunnerPool;
  fixed: FixedReplicas;
  autoscaler?: RunnerAutoscaler;
  listener?: ScaleSetListener;
}

function runnerController({ scenario, clock, recorder }: World): RunnerController {
  const rules = scenario.rules === "classic" ? classicRules(scenario.runnerController) : CURRENT_RULES;
  const { syncPeriodMs } = scenario.runnerController;
  return {
    clock,
    recorder,
    rules,
    webhooks: new WebhookServer(clock),
    syncPeriodMs,
    startEpochMs: scenario.startEpochMs,
  };
}

/** Without `replicas`, a pool that scales starts at rest: at its minimum, or with the runners that it places. */
function initialRunners(spec: RunnerPoolSpec, { world, controller }: RunnersContext): number {
  const { seed, startEpochMs } = world.scenario;
  if (spec.replicas) return Math.ceil(readSeries(spec.replicas, seed).heldValueAt(0));
  const minimum = spec.autoscaler
    ? controller.rules.minimumAt(spec.autoscaler, startEpochMs)
    : spec.scaleSet?.minRunners;
  return Math.max(
    minimum ?? 1,
    spec.placement.reduce((sum, { count }) => sum + count, 0),
  );
}

function wirePool(account: PoolAccount<RunnerPoolSpec>, context: RunnersContext): WiredPool {
  const { clock, recorder, scenario } = context.world;
  const { spec } = account;
  const replicas = initialRunners(spec, context);
  if (spec.scaleSet) {
    const pool = new EphemeralRunnerSet(context.poolContext, account, replicas);
    const listener = new ScaleSetListener(clock, recorder, pool, spec.scaleSet);
    return { pool, fixed: new FixedReplicas(clock, recorder, pool), listener };
  }
  const pool = new RunnerDeployment(context.poolContext, account, replicas);
  const fixed = new FixedReplicas(clock, recorder, pool);
  if (spec.autoscaler) {
    const api = context.endpoints.viewFor(() => pool.runners.asListed());
    return { pool, fixed, autoscaler: new RunnerAutoscaler(context.controller, pool, api, spec.autoscaler) };
  }
  if (spec.replicas) fixed.follow(readSeries(spec.replicas, scenario.seed));
  fixed.startReporting();
  return { pool, fixed };
}

function handleEvents({ world, endpoints }: RunnersContext, pools: ReadonlyMap<string, WiredPool>): void {
  const partOf = <Part extends keyof WiredPool>(
    { pool, path }: { pool: string; path: string },
    part: Part,
  ): NonNullable<WiredPool[Part]> => {
    const found = pools.get(pool)?.[part];
    if (found) return found;
    throw new ScenarioProblem(
      path,
      `an event cannot change how pool "${pool}" scales. Declare that on the pool itself.`,
    );
  };
  world.onEvent("githubApiFailure", (event) => endpoints.fail(event));
  world.onEvent("setRunnerReplicas", (event) => partOf(event, "fixed").set(event.replicas));
  world.onEvent("setRunnerAutoscaler", (event) => {
    const { minReplicas, maxReplicas } = event.autoscaler;
    world.recorder.record(settingChanged(`runners.${event.pool}`, "autoscaler", minReplicas, maxReplicas));
    partOf(event, "autoscaler").setSpec(event.autoscaler);
  });
  world.onEvent("setScaleSet", (event) => {
    const { minRunners, maxRunners } = event.scaleSet;
    world.recorder.record(settingChanged(`runners.${event.pool}`, "scaleSet", minRunners, maxRunners));
    partOf(event, "listener").setSpec(event.scaleSet);
  });
}

function warnOfCachedAnswers({ world, controller }: RunnersContext): void {
  const { runners } = world.scenario;
  const readsGitHub = runners.some(({ autoscaler }) => autoscaler !== null && autoscaler.metrics.length > 0);
  if (readsGitHub && controller.syncPeriodMs < controller.rules.answerLifeMs) {
    const caveat =
      "the real controller reuses GitHub's answers for about 60s, so it will react later than this run shows";
    world.warn("runnerController.syncPeriod", `each periodic pass here reads GitHub afresh; ${caveat}.`);
  }
}

/** Starts GitHub, the runner pools and their autoscalers. Returns their figures, to be read at the end. */
function start(world: World): () => Pick<Summary, "runners"> {
  const { scenario, clock, cluster, pods, signals, recorder } = world;
  const { measureFromMs } = scenario;
  const accounts = scenario.runners.map((spec) => new PoolAccount(spec, measureFromMs));
  const controller = runnerController(world);
  const ofWorkloads = scenario.runnerWorkloads.map((spec) => new PoolAccount(spec, measureFromMs));
  const github = new GitHub(clock, [...accounts, ...ofWorkloads], {
    webhook: (action, route) => controller.webhooks.receive(action, route),
    unmatched({ repository, runsOn }, subject, mismatches) {
      const details = { repository, runsOn, mismatches };
      recorder.record({ controller: "runners", subject, action: "hold", reason: "NoMatchingPool", details });
    },
    cancelled(subject, afterMs, wasRunning) {
      recorder.record({
        controller: "runners",
        subject,
        action: "cancel-job",
        reason: "JobCancelled",
        details: { afterMs, wasRunning },
      });
    },
    timedOut(subject, count, waitedMs) {
      recorder.record({
        controller: "runners",
        subject,
        action: "fail-job",
        reason: "JobTimedOut",
        details: { count, waitedMs },
      });
    },
  });
  const poolContext = { clock, cluster, pods, github, signals, recorder, measureFromMs };
  const context = { world, poolContext, controller, endpoints: new GitHubEndpoints(clock, github.activity) };
  feedJobs(clock, scenario.jobs, scenario, (arrival, source) => github.submit(arrival, source));
  const pools = new Map(accounts.map((account) => [account.spec.id, wirePool(account, context)]));
  for (const { pool } of pools.values()) pool.populate();
  handleEvents(context, pools);
  warnOfCachedAnswers(context);
  world.apis.github = context.endpoints;
  const counts = new Map(Array.from(pools, ([id, { pool }]) => [id, pool.runners]));
  for (const account of ofWorkloads) {
    const workload = world.workloads.get(account.spec.id);
    if (workload) counts.set(account.spec.id, new WorkloadPool(poolContext, account, workload).runners);
  }
  return () => ({ runners: Object.fromEntries(Array.from(counts, ([id, runners]) => [id, runners.figures()])) });
}

export const RUNNERS_RUN: ControllerRun = {
  start,
  podTemplates: ({ runners }) => runners.flatMap(({ template, workflowPod }) => [template, workflowPod ?? template]),
};
