import { ALL_RUNS } from "../controllers/runs.js";
import { Clock } from "../engine/clock.js";
import type { SignalRecorder } from "../engine/signal-recorder.js";
import type { DecisionLog } from "../model/decision.js";
import { Recorder } from "../model/recorder.js";
import type { Scenario } from "../model/scenario.js";
import { Cluster } from "../state/cluster.js";
import { requestedResourceNames } from "../state/placement/pod-requests.js";
import { Billing } from "../world/accounting/billing.js";
import { NodeAccounts } from "../world/accounting/node-accounts.js";
import { PodAccounts } from "../world/accounting/pod-accounts.js";
import { Cloud } from "../world/cloud/cloud.js";
import { NodeLifecycle } from "../world/cloud/node-lifecycle.js";
import { Demand } from "../world/demand/demand.js";
import { EvictionApi } from "../world/eviction/eviction-api.js";
import { Admission } from "../world/pods/admission.js";
import { PodLifecycle } from "../world/pods/pod-lifecycle.js";
import { Volumes } from "../world/pods/volumes.js";
import { Scheduler } from "../world/scheduler/scheduler.js";
import { createWorkload } from "../world/workloads/create-workload.js";
import type { World } from "../world/world.js";
import { EventFeed } from "./event-feed.js";

function resourceNames(scenario: Scenario): string[] {
  const { workloads } = scenario;
  const ofWorkloads = [...workloads, ...workloads.flatMap(({ initialPods }) => initialPods)].map(
    ({ template }) => template,
  );
  const ofControllers = ALL_RUNS.flatMap((run) => run.podTemplates?.(scenario) ?? []);
  return [...new Set([...ofWorkloads, ...ofControllers])].flatMap(requestedResourceNames);
}

/** Builds the world with no node and no pod in it yet. */
export function buildWorld(scenario: Scenario, signals: SignalRecorder, log: DecisionLog): World {
  const clock = new Clock();
  const cluster = new Cluster(resourceNames(scenario));
  const recorder = new Recorder(clock, log);
  const events = new EventFeed(clock, scenario.events);
  const admission = new Admission(scenario.admission);
  // The pods of a dump exist already, so they use their quota before any other is admitted.
  for (const { template } of scenario.workloads.flatMap(({ initialPods }) => initialPods))
    admission.charge(template, 1);
  const pods = new PodLifecycle(clock, cluster, admission, new Volumes(scenario.storage));
  const nodes = new NodeLifecycle(clock, cluster, pods, recorder);
  const billing = new Billing(clock, scenario);
  const cloud = new Cloud(scenario, { clock, nodes, recorder, bill: (pool, price) => billing.bill(pool, price) });
  const evictions = new EvictionApi(scenario.pdbs, cluster, pods);
  const context = { clock, cluster, pods, evictions, recorder, startEpochMs: scenario.startEpochMs };
  const scheduler = new Scheduler(scenario, context);
  const workloads = new Map(scenario.workloads.map((spec) => [spec.id, createWorkload(spec, context)]));
  const books = { clock, cluster, signals, measureFromMs: scenario.measureFromMs };
  const warnings: World["warnings"] = [];
  return {
    ...context,
    scenario,
    signals,
    cloud,
    nodes,
    scheduler,
    workloads,
    demand: new Demand({ scenario, sampling: scenario.hpaController, clock, signals, recorder }, cluster),
    nodeAccounts: new NodeAccounts(books, cloud.pools.values(), billing),
    podAccounts: new PodAccounts(books, workloads.values(), scheduler.reports),
    apis: {},
    addedFigures: new Map(),
    blockerFinders: [],
    warnings,
    onEvent: (kind, handle) => events.on(kind, handle),
    warn: (path, message) => {
      if (!warnings.some((known) => known.path === path && known.message === message)) warnings.push({ path, message });
    },
  };
}
