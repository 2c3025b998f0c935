import { describeDecision } from "../../src/controllers/explainers.js";
import { simulate } from "../../src/simulation/simulate.js";
import { scenarioFrom } from "./scenario.js";

export const QUEUE = { type: "TotalNumberOfQueuedAndInProgressWorkflowRuns" };
export const BUSY = { type: "PercentageRunnersBusy" };

/** A resolved metric spec with none of its optional fields given. */
export const UNSET_METRIC = {
  repositoryNames: [],
  scaleUpThreshold: null,
  scaleDownThreshold: null,
  scaleUpFactor: null,
  scaleDownFactor: null,
  scaleUpAdjustment: 0,
  scaleDownAdjustment: 0,
};

export function webhookTrigger(duration = "30m") {
  return [{ githubEvent: { workflowJob: {} }, duration }];
}

/** Plays an hour of a pool named `ci`. `rest` is laid over the scenario, and its `runners` follow that pool. */
export async function playPool(pool, jobs, { runners = [], ...rest } = {}, traced = false) {
  const scope = pool.organization || pool.enterprise ? {} : { repository: "acme/app" };
  const pools = [{ name: "ci", ...scope, ...pool }, ...runners];
  const scenario = await scenarioFrom({ duration: "1h", runners: pools, jobs, ...rest });
  const decisions = [];
  const onDecision = (decision) => {
    if (decision.controller !== "runners") return;
    decisions.push({ ...decision, at: decision.atMs / 1000, message: describeDecision(decision) });
  };
  const run = simulate(scenario, { records: (name) => name.startsWith("runners."), traces: () => traced, onDecision });
  return {
    run,
    decisions,
    summary: run.summary.runners.ci,
    because: (reason) => decisions.filter((decision) => decision.reason === reason),
    /** A signal as `{ seconds: value }`. */
    changes(field, id = "ci") {
      const { timesMs, values } = run.signals.get(`runners.${id}.${field}`);
      return Object.fromEntries(timesMs.map((timeMs, index) => [timeMs / 1000, values[index]]));
    },
  };
}
