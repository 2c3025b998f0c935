import { expect, it } from "vitest";
import { findingsOf } from "../../support/findings.js";
import { explained } from "../../support/explain.js";

const cpuHpa = (averageUtilization, rest = {}) => ({
  minReplicas: 2,
  maxReplicas: 20,
  metrics: [{ type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization } } }],
  ...rest,
});
const allocatable = { cpu: 4, memory: "16Gi" };
const ZONE = "topology.kubernetes.io/zone";

/** The finding, a scenario that has it unless it is `cured` as suggested, and a fact that follows from its numbers. */
const CASES = [
  [
    "DemandUnmet",
    "could serve 2 of the 5 cores",
    (cured) => ({
      duration: "30m",
      workloads: [{ name: "web", replicas: cured ? 5 : 2, requests: { cpu: "500m" }, limits: { cpu: 1 } }],
      metrics: [{ workload: "web", name: "cpu", total: { "0s": 1, "10m": 5, "25m": 1 } }],
    }),
  ],
  [
    "DrainLeftNoPod",
    "no ready pod for 45s",
    (cured) => ({
      duration: "30m",
      nodeGroups: [{ name: "g", allocatable, minSize: 1, maxSize: 5, size: 2 }],
      workloads: [
        { name: "big", requests: { cpu: "2200m" }, placement: { "g-1": 1 } },
        {
          name: "orders",
          requests: { cpu: "250m" },
          startupTime: "45s",
          placement: { "g-2": 3 },
          ...(cured && { pdb: { maxUnavailable: 1 } }),
        },
      ],
    }),
  ],
  [
    "MemoryAboveLimit",
    "needs up to 300Mi, and its limit is 256Mi",
    (cured) => ({
      duration: "30m",
      workloads: [{ name: "web", replicas: 2, limits: { memory: cured ? "300Mi" : "256Mi" } }],
      metrics: [{ workload: "web", name: "memory", perPod: "100Mi", total: { "0s": "100Mi", "10m": "400Mi" } }],
    }),
  ],
  [
    "AboveCpuBaseline",
    "use 75% of the cpu on average, and this burstable type sustains 20%",
    (cured) => ({
      duration: "1d",
      nodeGroups: [{ name: "g", instanceType: cured ? "m6g.large" : "t4g.medium", minSize: 4, maxSize: 4 }],
      workloads: [{ name: "web", replicas: 4, requests: { cpu: "1500m" } }],
      metrics: [{ workload: "web", name: "cpu", total: 6 }],
    }),
  ],
  [
    "TargetOutOfReach",
    "a pod shows 50% of its request",
    (cured) => ({
      duration: "30m",
      workloads: [
        {
          name: "web",
          replicas: 2,
          containers: [
            { name: "app", resources: { requests: { cpu: 1 }, limits: { cpu: 1 } } },
            { name: "proxy", resources: { requests: { cpu: 1 } } },
          ],
          hpa: cpuHpa(
            70,
            cured && {
              metrics: [
                {
                  type: "ContainerResource",
                  containerResource: {
                    name: "cpu",
                    container: "app",
                    target: { type: "Utilization", averageUtilization: 70 },
                  },
                },
              ],
            },
          ),
        },
      ],
      metrics: [{ workload: "web", name: "cpu", total: { "0s": 1, "5m": 3 } }],
    }),
  ],
  [
    "WarmupDrivesHpa",
    "where the load needs 4",
    (cured) => ({
      duration: "30m",
      workloads: [
        { name: "web", replicas: 2, requests: { cpu: 1 }, startupTime: cured ? "2m30s" : "10s", hpa: cpuHpa(50) },
      ],
      metrics: [{ workload: "web", name: "cpu", total: { "0s": 1, "5m": 2 }, warmup: { extra: 1, for: "2m" } }],
    }),
  ],
  [
    "HpaCountsOtherPods",
    "also counts the pods of canary",
    (cured) => ({
      duration: "10m",
      workloads: [
        {
          name: "web",
          replicas: 2,
          labels: { app: "shop" },
          selector: { matchLabels: { app: "shop" } },
          requests: { cpu: 1 },
          hpa: cpuHpa(50),
        },
        { name: "canary", labels: { app: cured ? "canary" : "shop" }, requests: { cpu: 1 } },
      ],
      metrics: [{ workload: "web", name: "cpu", total: 1 }],
    }),
  ],
  [
    "WaitsBehindExpendablePods",
    "waited 15m behind expendable pods of filler",
    (cured) => ({
      duration: "20m",
      nodeGroups: [{ name: "g", allocatable, minSize: 1, maxSize: 5 }],
      workloads: [
        { name: "filler", priority: cured ? -10 : -20, requests: { cpu: 3 } },
        { name: "batch", replicas: { "0s": 0, "5m": 1 }, preemptionPolicy: "Never", requests: { cpu: 3 } },
      ],
    }),
  ],
  [
    "WaitsBehindExpendablePods",
    "keep their room until they have shut down",
    (cured) => ({
      duration: "20m",
      nodeGroups: [{ name: "g", allocatable, minSize: 1, maxSize: 5 }],
      workloads: [
        {
          name: "filler",
          priority: -20,
          terminationGracePeriodSeconds: 300,
          shutdownTime: cured ? "10s" : "5m",
          requests: { cpu: 3 },
        },
        { name: "batch", replicas: { "0s": 0, "5m": 1 }, requests: { cpu: 3 } },
      ],
    }),
  ],
  [
    "SpreadIgnoresEmptyZones",
    "Set minDomains: 3",
    (cured) => ({
      duration: "20m",
      nodeGroups: ["a", "b", "c"].map((name) => ({
        name,
        zones: [name],
        allocatable,
        minSize: name === "a" ? 1 : 0,
        maxSize: 3,
      })),
      workloads: [
        {
          name: "web",
          replicas: { "0s": 0, "1m": 3 },
          labels: { app: "web" },
          requests: { cpu: 1 },
          topologySpreadConstraints: [
            {
              maxSkew: 1,
              topologyKey: ZONE,
              whenUnsatisfiable: "DoNotSchedule",
              labelSelector: { matchLabels: { app: "web" } },
              ...(cured && { minDomains: 3 }),
            },
          ],
        },
      ],
    }),
  ],
] as const;

it.each(CASES)("finds %s, and no longer once its suggestion is followed", async (kind, fact, scenario) => {
  const findings = await findingsOf(scenario(false));
  expect(findings.map((finding) => finding.kind)).toEqual([kind]);
  expect(Object.values(findings[0]).join("\n")).toContain(fact);
  expect((await findingsOf(scenario(true))).map((finding) => finding.kind)).not.toContain(kind);
});

it("says how old the HPA's samples were", async () => {
  const scenario = {
    duration: "20m",
    hpaController: { metricsDelay: "90s" },
    workloads: [
      { name: "web", replicas: 2, requests: { cpu: 1 }, limits: { cpu: 1 }, startupTime: "20s", hpa: cpuHpa(50) },
    ],
    metrics: [{ workload: "web", name: "cpu", total: { "0s": 1, "5m": 3 } }],
  };
  expect(await findingsOf(scenario)).toMatchObject([
    { kind: "SlowScaleUp", evidence: expect.stringContaining("samples were 1m30s old") },
  ]);
  expect(JSON.stringify(await explained(scenario, "workloads.web", "6m"))).toContain(
    "the pass at 6m saw the load of 4m30s",
  );
});

it("blames a failed Job on the drain that struck it, not on one that struck a later Job", async () => {
  const findings = await findingsOf({
    duration: "30m",
    nodes: ["a", "b"].map((name) => ({ name, allocatable })),
    workloads: [{ name: "report", kind: "CronJob", schedule: "1,21 * * * *", runTime: "8m", backoffLimit: 0 }],
    events: [
      { at: 0, drain: { nodes: ["b"], for: "10m" } },
      { at: "5m", drain: { nodes: ["a"] } },
      { at: "25m", drain: { nodes: ["b"] } },
    ],
  });
  expect(findings.find(({ kind }) => kind === "JobFailed")?.evidence).toContain("At 5m, the drain of a");
});
