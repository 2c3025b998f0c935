import { classicRules } from "../autoscalers/runners/classic-evaluation.js";
import { CURRENT_RULES } from "../autoscalers/runners/evaluation.js";
import { RunnerAutoscaler, type RunnerController } from "../autoscalers/runners/runner-autoscaler.js";
import { ScaleSetListener } from "../autoscalers/runners/scale-set-listener.js";
import { WebhookServer } from "../autoscalers/runners/webhook-server.js";
import { ScenarioProblem } from "../model/diagnostics.js";
import type { Summary } from "../model/run.js";
import { poolCanRun } from "../model/runners/matching.js";
import type { RunnerPoolSpec } from "../model/runners/spec.js";
import { readSeries } from "../model/series-reader.js";
import { GitHubEndpoints } from "../world/github/api.js";
import { GitHub } from "../world/github/github.js";
import { feedJobs } from "../world/github/job-feed.js";
import { PoolAccount } from "../world/github/pool-account.js";
import { EphemeralRunnerSet } from "../world/runners/ephemeral-runner-set.js";
import { FixedReplicas } from "../world/runners/fixed-replicas.js";
import { RunnerDeployment } from "../world/runners/runner-deployment.js";
import type { PoolSurroundings, RunnerPool } from "../world/runners/runner-pool.js";
import type { Wiring } from "./wiring.js";

interface Shared {
  wiring: Wiring;
  surroundings: PoolSurroundings;
  controller: RunnerController;
  endpoints: GitHubEndpoints;
}

interface WiredPool {
  pool: RunnerPool;
  fixed: FixedReplicas;
  autoscaler?: RunnerAutoscaler;
  listener?: ScaleSetListener;
}

function runnerController({ scenario, clock, log }: Wiring): RunnerController {
  const rules = scenario.rules === "classic" ? classicRules(scenario.runnerController) : CURRENT_RULES;
  const { syncPeriodMs } = scenario.runnerController;
  return { clock, log, rules, webhooks: new WebhookServer(clock), syncPeriodMs, startEpochMs: scenario.startEpochMs };
}

/** Without `replicas`, a pool that scales starts at rest: at its minimum, or with the runners that it places. */
function initialRunners(spec: RunnerPoolSpec, { wiring, controller }: Shared): number {
  const { seed, startEpochMs } = wiring.scenario;
  if (spec.replicas) return Math.ceil(readSeries(spec.replicas, seed).heldValueAt(0));
  const minimum = spec.autoscaler
    ? controller.rules.minimumAt(spec.autoscaler, startEpochMs)
    : spec.scaleSet?.minRunners;
  return Math.max(
    minimum ?? 1,
    spec.placement.reduce((sum, { count }) => sum + count, 0),
  );
}

function wirePool(account: PoolAccount, shared: Shared): WiredPool {
  const { clock, log, scenario } = shared.wiring;
  const { spec } = account;
  const replicas = initialRunners(spec, shared);
  if (spec.scaleSet) {
    const pool = new EphemeralRunnerSet(shared.surroundings, account, replicas);
    const listener = new ScaleSetListener(clock, log, pool, spec.scaleSet);
    return { pool, fixed: new FixedReplicas(clock, log, pool), listener };
  }
  const pool = new RunnerDeployment(shared.surroundings, account, replicas);
  const fixed = new FixedReplicas(clock, log, pool);
  if (spec.autoscaler) {
    const api = shared.endpoints.viewFor(() => pool.roster.asListed());
    return { pool, fixed, autoscaler: new RunnerAutoscaler(shared.controller, pool, api, spec.autoscaler) };
  }
  if (spec.replicas) fixed.follow(readSeries(spec.replicas, scenario.seed));
  fixed.startReporting();
  return { pool, fixed };
}

function handleEvents({ wiring, endpoints }: Shared, pools: ReadonlyMap<string, WiredPool>): void {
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
  wiring.onEvent("githubApiFailure", (event) => endpoints.fail(event));
  wiring.onEvent("setRunnerReplicas", (event) => partOf(event, "fixed").set(event.replicas));
  wiring.onEvent("setRunnerAutoscaler", (event) => partOf(event, "autoscaler").setSpec(event.autoscaler));
  wiring.onEvent("setScaleSet", (event) => partOf(event, "listener").setSpec(event.scaleSet));
}

function warnOfSurprises({ wiring, controller }: Shared): void {
  const { runners, jobs } = wiring.scenario;
  for (const source of jobs) {
    if (source.kind === "history" || runners.some((pool) => poolCanRun(pool, source.route))) continue;
    const mend = "Check runsOn and repository against the pools' labels and scopes.";
    wiring.warn(`jobs.${source.id}`, `no runner pool can run these jobs, so no summary counts them. ${mend}`);
  }
  const readsGitHub = runners.some(({ autoscaler }) => autoscaler !== null && autoscaler.metrics.length > 0);
  if (readsGitHub && controller.syncPeriodMs < controller.rules.answerLifeMs) {
    const caveat =
      "the real controller reuses GitHub's answers for about 60s, so it will react later than this run shows";
    wiring.warn("runnerController.syncPeriod", `each periodic pass here reads GitHub afresh; ${caveat}.`);
  }
}

/** Starts GitHub, the runner pools and their autoscalers. Returns their figures, to be read at the end. */
export function wireRunners(wiring: Wiring): () => Summary["runners"] {
  const { scenario, clock, pods, signals, log } = wiring;
  const { measureFromMs } = scenario;
  const accounts = scenario.runners.map((spec) => new PoolAccount(spec, measureFromMs));
  const controller = runnerController(wiring);
  const github = new GitHub(clock, log, accounts, (action, route) => controller.webhooks.receive(action, route));
  const surroundings = { clock, pods, github, signals, log, measureFromMs };
  const shared = { wiring, surroundings, controller, endpoints: new GitHubEndpoints(clock, github.activity) };
  feedJobs(clock, scenario.jobs, scenario, (arrival, sourceId) => github.submit(arrival, sourceId));
  const pools = new Map(accounts.map((account) => [account.spec.id, wirePool(account, shared)]));
  for (const { pool } of pools.values()) pool.populate();
  handleEvents(shared, pools);
  warnOfSurprises(shared);
  return () => Object.fromEntries(Array.from(pools, ([id, { pool }]) => [id, pool.roster.figures()]));
}
