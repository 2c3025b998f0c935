import { Clock } from "../engine/clock.js";
import type { SignalRecorder } from "../engine/signal-recorder.js";
import type { DecisionLog } from "../model/decision.js";
import { reporterFor, type Reporter } from "../model/reporter.js";
import type { Scenario } from "../model/scenario.js";
import { Cluster } from "../state/cluster.js";
import { requestedResourceNames } from "../state/placement/pod-requests.js";
import { Billing } from "../world/accounting/billing.js";
import { NodeAccounts } from "../world/accounting/node-accounts.js";
import { PodAccounts } from "../world/accounting/pod-accounts.js";
import { Cloud } from "../world/cloud/cloud.js";
import { NodeLifecycle } from "../world/cloud/node-lifecycle.js";
import { EvictionApi } from "../world/eviction/eviction-api.js";
import { PodLifecycle } from "../world/pods/pod-lifecycle.js";
import { Scheduler } from "../world/scheduler/scheduler.js";
import { createWorkload } from "../world/workloads/create-workload.js";
import { EventFeed } from "./event-feed.js";
import type { Wiring } from "./wiring.js";

/** Everything that the autoscalers act on, and the books kept on it. */
export interface World extends Wiring {
  reporter: Reporter;
  cloud: Cloud;
  nodes: NodeLifecycle;
  evictions: EvictionApi;
  scheduler: Scheduler;
  nodeAccounts: NodeAccounts;
  podAccounts: PodAccounts;
  warnings: { path: string; message: string }[];
}

function resourceNames({ workloads, runners }: Scenario): string[] {
  const holders = [...workloads, ...workloads.flatMap((workload) => workload.initialPods), ...runners];
  return [...new Set(holders.map((holder) => holder.template))].flatMap(requestedResourceNames);
}

/** Builds the world with no node and no pod in it yet. */
export function buildWorld(scenario: Scenario, signals: SignalRecorder, log: DecisionLog): World {
  const clock = new Clock();
  const cluster = new Cluster(resourceNames(scenario));
  const reporter = reporterFor(clock, log);
  const events = new EventFeed(clock, scenario.events);
  const pods = new PodLifecycle(clock, cluster);
  const nodes = new NodeLifecycle(clock, cluster, pods, reporter);
  const billing = new Billing(clock, scenario);
  const cloud = new Cloud(scenario, { clock, nodes, reporter, bill: (group, price) => billing.bill(group, price) });
  const evictions = new EvictionApi(scenario.pdbs, cluster, pods);
  const services = { clock, cluster, pods, evictions, reporter };
  const scheduler = new Scheduler(scenario, services);
  const workloads = new Map(scenario.workloads.map((spec) => [spec.id, createWorkload(spec, services)]));
  const books = { clock, cluster, signals, measureFromMs: scenario.measureFromMs };
  const warnings: World["warnings"] = [];
  return {
    ...services,
    scenario,
    signals,
    log,
    cloud,
    nodes,
    scheduler,
    workloads,
    nodeAccounts: new NodeAccounts(books, cloud.groups.values(), billing),
    podAccounts: new PodAccounts(books, workloads.values(), scheduler.reports),
    warnings,
    onEvent: (kind, handle) => events.on(kind, handle),
    warn: (path, message) => {
      if (!warnings.some((known) => known.path === path && known.message === message)) warnings.push({ path, message });
    },
  };
}
