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
  ["arc-budget-over-runners-allows-nothing", "DrainsAbandoned", "nodes.ci-1", "can never sync", ["manifests=[]"]],
  ["arc-quota-makes-jobs-take-turns", "PodsRefused", "runners.ci/builders", "allowance", ["manifests=[]"]],
  [
    "ca-eksctl-labels-without-tags",
    "PodsFitNoGroup",
    "workloads.notebook",
    "its template lacks label",
    ["nodeGroups.untagged.minSize=1", "nodeGroups.untagged.size=1"],
  ],
  [
    "ca-evicted-job-is-not-retried",
    "JobFailed",
    "workloads.export",
    "the drain of pool-2 evicted",
    [`workloads.export.annotations={ cluster-autoscaler.kubernetes.io/safe-to-evict: "false" }`],
  ],
  [
    "ca-late-gpu-doubles-scale-up",
    "ScaleUpDoubled",
    "nodeGroups.plain",
    "did not offer its devices",
    ["nodeGroups.plain.labels={ pool: plain, k8s.amazonaws.com/accelerator: t4 }"],
  ],
  [
    "ca-startup-taint-doubles-scale-up",
    "ScaleUpDoubled",
    "nodeGroups.pool",
    "1 node too many",
    ["clusterAutoscaler.startup-taint=[node.cilium.io/agent-not-ready]"],
  ],
  [
    "ca-zonal-volume-strands-pod",
    "PodsFitNoGroup",
    "workloads.archive",
    "a node in zone-c would fit",
    ["nodeGroups.pool.zones=[zone-c]", "nodes=[]"],
  ],
  [
    "hpa-sticky-clients-keep-one-pod-hot",
    "DemandUnmet",
    "workloads.resolver",
    "serve 1 of the 4 cores",
    ["metrics.resolver:cpu.servingPods=null"],
  ],
  ["hpa-stuck-at-zero-after-minimum-is-raised", "HpaCannotScale", "workloads.consumer", "for 15m", ["events=[]"]],
  [
    "hpa-unready-pods-stop-scale-up",
    "UnreadyPodsStopScaleUp",
    "workloads.gateway",
    "3 times its target",
    [
      "workloads.gateway.hpa.metrics=[{ type: External, external: { metric: { name: wait_ms }, target: { type: AverageValue, averageValue: 25 } } }]",
    ],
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

// Three spot nodes go at 10m, and the pods crowd onto the one node of 4 cores that is left.
it("finds the demand that goes unmet in spot-loss", async () => {
  expect(await findingsIn("spot-loss")).toMatchObject([{ kind: "DemandUnmet", at: 600 }]);
});

// Its 9 cores of demand find 8 cores of nodes until the new ones are ready.
it("finds only the wait for nodes in lunch-rush", async () => {
  expect(await findingsIn("lunch-rush")).toMatchObject([{ kind: "SlowScaleUp", at: 600 }]);
});

it.each(["overprovisioning", "ci-runners"])("finds nothing in %s, which is healthy", async (name) => {
  expect(await findingsIn(name)).toEqual([]);
});
