import { ALL_INPUTS } from "../controllers/inputs.js";
import type { AddedSignals } from "../input/controller-input.js";
import { QUEUE_FIGURES, QUEUE_SIGNALS } from "../model/metrics.js";
import { isPossibleNode, type Scenario } from "../model/scenario.js";
import type { Scope } from "../model/scope.js";
import { CRON_JOB_SIGNALS, JOB_SIGNALS, type SignalDeclaration, SIGNALS, SUMMARY_FIGURES } from "../model/signals.js";
import type { WorkloadKind } from "../model/workloads.js";

const WORLD_SCOPES: Record<string, Scope> = {
  cluster: {
    signals: SIGNALS.cluster,
    stateFields: ["nodes", "readyNodes", "pendingPods"],
    figures: SUMMARY_FIGURES.cluster,
  },
  nodeGroups: {
    noun: "node group",
    ids: ({ nodeGroups }) => nodeGroups.map(({ name }) => name),
    signals: SIGNALS.nodeGroups,
    stateFields: ["target", "nodes", "unneeded"],
    figures: SUMMARY_FIGURES.nodeGroups,
    table: {
      title: "group",
      plotted: "nodes",
      always: { peakNodes: "peak", nodesAdded: "added", nodesRemoved: "removed", nodeHours: "node\nhours" },
      ifAny: { cost: "cost" },
    },
  },
  nodes: {
    noun: "node",
    ids: ({ nodes }) => nodes.map(({ name }) => name),
    signals: SIGNALS.nodes,
    stateFields: ["status", "pods", "utilization", "unremovable"],
  },
  workloads: {
    noun: "workload",
    ids: ({ workloads }) => workloads.map(({ id }) => id),
    ownsPods: true,
    signals: SIGNALS.workloads,
    stateFields: ["replicas", "ready", "pending", "cpuUtilization"],
    figures: SUMMARY_FIGURES.workloads,
    table: {
      title: "workload",
      plotted: "replicas",
      always: { peakReplicas: "peak", scaleUps: "ups", scaleDowns: "downs", podHours: "pod\nhours" },
      ifAny: {
        secondsAtMax: "time\nat max",
        secondsUnmet: "time\nunmet",
        pendingP95: "pending\np95",
        evictions: "evicted",
      },
    },
  },
};

const METRICS_SCOPE: Scope = {
  ids: ({ metrics }) => metrics.map(({ id }) => id),
  signals: SIGNALS.metrics,
  stateFields: ["value"],
  table: {
    title: "queue",
    plotted: "wait",
    always: {
      messages: "messages",
      peakBacklog: "peak\nbacklog",
      waitP50: "wait\np50",
      waitP95: "wait\np95",
      waitMax: "wait\nmax",
    },
    ifAny: { messagesLeft: "left" },
  },
};

function workloadsOfKind(...kinds: WorkloadKind[]): (scenario: Scenario) => string[] {
  return ({ workloads }) => workloads.flatMap(({ id, kind }) => (kinds.includes(kind) ? id : []));
}

/** What only some subjects of a scope have, such as an HPA's conditions on its workload. */
export const ADDED_SIGNALS: readonly AddedSignals[] = [
  ...ALL_INPUTS.flatMap(({ addedSignals = [] }) => addedSignals),
  { scope: "workloads", signals: JOB_SIGNALS, needs: "a Job or a CronJob", ids: workloadsOfKind("Job", "CronJob") },
  { scope: "workloads", signals: CRON_JOB_SIGNALS, needs: "a CronJob", ids: workloadsOfKind("CronJob") },
  {
    scope: "metrics",
    signals: QUEUE_SIGNALS,
    figures: QUEUE_FIGURES,
    needs: "an entry with a queue",
    ids: ({ metrics }) => metrics.flatMap(({ id, kind }) => (kind === "queue" ? id : [])),
  },
];

/** Each scope with what all of its subjects have. */
const PLAIN_SCOPES = new Map<string, Scope>([
  ...Object.entries(WORLD_SCOPES),
  ...ALL_INPUTS.flatMap(({ scopes = {} }) => Object.entries(scopes)),
  ["metrics", METRICS_SCOPE],
  ["observed", { ids: ({ observed }) => observed.map(({ signal }) => signal), figures: SUMMARY_FIGURES.observed }],
]);

/** Every scope by name, in the order of the summary's figures. Its `figures` include those that only some subjects have. */
export const SCOPES: ReadonlyMap<string, Scope> = new Map(
  [...PLAIN_SCOPES].map(([name, scope]) => {
    const added = ADDED_SIGNALS.filter((each) => each.scope === name && each.figures).map(({ figures }) => figures);
    return [name, added.length > 0 ? { ...scope, figures: Object.assign({}, scope.figures, ...added) } : scope];
  }),
);

/** The scopes whose subjects have figures, by name. */
export const FIGURE_SCOPES = [...SCOPES].flatMap(([scope, { ids, figures }]) =>
  ids && figures ? { scope, figures } : [],
);

/** Those that own pods first, as people look for them first. */
export const SCOPES_AS_SHOWN = [...SCOPES].sort(([, a], [, b]) => Number(!a.ownsPods) - Number(!b.ownsPods));

function named(prefix: string, fields: Record<string, SignalDeclaration> = {}): [string, SignalDeclaration][] {
  return Object.entries(fields).map(([field, declaration]) => [`${prefix}.${field}`, declaration]);
}

/** Every signal and summary figure of a scenario by name, but for those under `nodes.`, which have no end. */
export function listSignals(scenario: Scenario): Map<string, SignalDeclaration> {
  return new Map(
    [...PLAIN_SCOPES].flatMap(([scope, { ids, signals, figures }]) => {
      if (scope === "nodes") return [];
      if (!ids) return [...named(scope, signals), ...named("summary", figures)];
      return [{ ids, signals, figures }, ...ADDED_SIGNALS.filter((each) => each.scope === scope)].flatMap((each) =>
        each
          .ids(scenario)
          .flatMap((id) => [
            ...named(`${scope}.${id}`, each.signals),
            ...named(`summary.${scope}.${id}`, each.figures),
          ]),
      );
    }),
  );
}

/** Returns a look-up of any name that the scenario has, those of nodes yet to be made included. */
export function signalFinder(scenario: Scenario): (name: string) => SignalDeclaration | undefined {
  const listed = listSignals(scenario);
  const nodeFields = new Map(Object.entries(SIGNALS.nodes));
  return (name) => {
    const [, node, field] = /^nodes\.(.+)\.([^.]+)$/s.exec(name) ?? [];
    if (node === undefined || field === undefined) return listed.get(name);
    return isPossibleNode(scenario, node) ? nodeFields.get(field) : undefined;
  };
}
