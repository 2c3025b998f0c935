import { describe, expect, it } from "vitest";
import { runCli } from "../../support/cli.js";

async function findingsIn(file: string, ...sets: string[]) {
  const flags = sets.flatMap((set) => ["--set", set]);
  const { stdout, stderr } = await runCli([`scenarios/${file}.yaml`, "-o", "json", ...flags]);
  if (stdout === "") throw new Error(stderr);
  return JSON.parse(stdout).findings;
}

const QUEUE = "{ type: TotalNumberOfQueuedAndInProgressWorkflowRuns }";
const CPU = "{ type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } } }";

/** The incident, its one finding, a fact from its description, and the finding's own suggestion as overrides. */
const INCIDENTS = [
  [
    "arc-busy-percentage-stuck-at-zero",
    "PoolStuckAtZero",
    "runners.alone",
    "3 jobs queued",
    [`runners.alone.autoscaler.metrics=[{ type: PercentageRunnersBusy }, ${QUEUE}]`],
  ],
  [
    "arc-idle-runners-keep-nodes",
    "IdleRunnersKeepNodes",
    "runners.builders",
    "Up to 30 node-minutes",
    ["scheduler.scoringStrategy=MostAllocated"],
  ],
  [
    "arc-undeclared-os-label",
    "JobsNotCounted",
    "runners.builders",
    'Add "linux"',
    ["runners.builders.labels=[cross-compile, linux]"],
  ],
  [
    "argo-missing-metric-degrades-hpa",
    "MetricUnreadable",
    "workloads.gateway",
    "Degraded",
    ["metrics.gateway:open_sockets.total=40"],
  ],
  [
    "ca-daemonsets-keep-empty-nodes",
    "DaemonSetsKeepNodes",
    "nodeGroups.plain",
    "60% of the cpu",
    ["clusterAutoscaler.ignore-daemonsets-utilization=true"],
  ],
  [
    "ca-scale-up-elsewhere-delays-scale-down",
    "CooldownRestarted",
    "nodeGroups.general",
    "Up to 14 node-minutes",
    ["clusterAutoscaler.scale-down-delay-type-local=true"],
  ],
  [
    "ca-scratch-volume-blocks-drain",
    "NodeKeptByPod",
    "nodes.pool-2",
    'safe-to-evict-local-volumes: "proxy-state"',
    ["clusterAutoscaler.skip-nodes-with-local-storage=false"],
  ],
  [
    "ca-spot-fallback-goes-in-circles",
    "BackoffGoesInCircles",
    "nodeGroups.spot-east",
    "again over reserve",
    ["clusterAutoscaler.initial-node-group-backoff-duration=15m"],
  ],
  ["hpa-apply-resets-replicas", "ReplicasResetUnderHpa", "workloads.checkout", "from 12 pods to 1", ["events=[]"]],
  [
    "hpa-broken-metric-blocks-scale-down",
    "BrokenMetricBlocksScaleDown",
    "workloads.mailer",
    "for 25m, because outbox_depth",
    [`workloads.mailer.hpa.metrics=[${CPU}]`],
  ],
  [
    "hpa-memory-never-scales-in",
    "MemoryNeverScalesIn",
    "workloads.catalog",
    "4 × 0.8 → 4",
    [`workloads.catalog.hpa.metrics=[${CPU}]`, "metrics=[{ workload: catalog, name: cpu, total: 50m }]"],
  ],
  [
    "hpa-rollout-surge-adds-a-replica",
    "RolloutAddsReplicas",
    "workloads.indexer",
    "from 10 to 11",
    ["workloads.indexer.strategy.rollingUpdate={ maxSurge: 0, maxUnavailable: 1 }"],
  ],
] as const;

describe.each(INCIDENTS)("the incident %s", (name, kind, subject, fact, mend) => {
  it(`explains itself as ${kind}`, async () => {
    const findings = await findingsIn(`incidents/${name}`);
    expect(findings).toMatchObject([{ kind, subject }]);
    const [{ title, evidence, cost, suggestion }] = findings;
    expect([title, evidence, cost, suggestion]).not.toContain("");
    expect([title, evidence, cost, suggestion].join("\n")).toContain(fact);
  });

  it("is cured by what the finding suggests", async () => {
    const findings = await findingsIn(`incidents/${name}`, ...mend);
    expect(findings.map((finding) => finding.kind)).not.toContain(kind);
  });
});

// Its 9 cores of demand find 8 cores of nodes until the new ones are ready.
it("finds only the wait for nodes in lunch-rush", async () => {
  expect(await findingsIn("lunch-rush")).toMatchObject([{ kind: "SlowScaleUp", at: 600 }]);
});

it.each(["overprovisioning", "spot-loss", "ci-runners"])("finds nothing in %s, which is healthy", async (name) => {
  expect(await findingsIn(name)).toEqual([]);
});
