import { expect, test } from "vitest";
import { SCALER_TYPES } from "../../../src/controllers/keda/input/thresholds.js";
import { deployment } from "../../support/cluster.js";
import { attempt, scenarioFrom } from "../../support/scenario.js";

const PROMETHEUS = { type: "prometheus", metadata: { threshold: "5" } };
const CPU = { type: "cpu", metricType: "Utilization", metadata: { value: "50" } };
const CRON = { start: "0 8 * * *", end: "0 9 * * *", timezone: "UTC", desiredReplicas: "2" };
const inline = (keda, more = {}) => ({
  duration: "1m",
  workloads: [{ name: "w", requests: { cpu: 1 }, keda: { triggers: [PROMETHEUS], ...keda }, ...more }],
});
const on = (type, metadata, more = {}) => ({ triggers: [{ type, metadata, ...more }] });
const said = async (scenario) => JSON.stringify(await attempt(scenario));

test("knows KEDA's 76 scalers", () => expect(new Set(SCALER_TYPES).size).toBe(76));

test.each([
  ["artemis-queue", {}, 10, 10],
  ["aws-sqs-queue", {}, 5, 0],
  ["rabbitmq", { queueLength: "7", activationQueueLength: "3" }, 7, 0],
  ["rabbitmq", { mode: "MessageRate", value: "1.5", activationValue: "0.5" }, 1.5, 0.5],
  ["datadog", { queryValue: "4", useClusterAgentProxy: "true", activationTargetValue: "2" }, 4, 2],
  ["redis-streams", { consumerGroup: "g", lagCount: "9", pendingEntriesCount: "3" }, 9, 0],
  ["redis-streams", { consumerGroup: "g", pendingEntriesCount: "3" }, 3, 0],
  ["solace-event-queue", { messageReceiveRateTarget: "8", activationMessageReceiveRateTarget: "1" }, 8, 1],
])("%s with %j has target %d and activation %d", async (type, metadata, target, activation) => {
  const { scalers } = await scenarioFrom(inline(on(type, metadata)));
  expect(scalers[0].triggers).toMatchObject([{ key: type, target, activation }]);
});

test.each([
  [{ minReplicaCount: 101 }, "is above maxReplicaCount, 100, so KEDA refuses"],
  [{ minReplicaCount: 2, idleReplicaCount: 2 }, "must be less than MinReplicaCount"],
  [{ triggers: [CPU] }, "scale to zero doesn't work"],
  [{ triggers: [PROMETHEUS, { ...CPU, type: "memory" }] }, "doesn't have the memory request"],
  [{ triggers: [1, 2].map(() => ({ ...PROMETHEUS, name: "a" })) }, "must be unique"],
  [on("cron", CRON, { useCachedMetrics: true }), "is not supported for"],
  [on("cron", { ...CRON, start: "@daily" }), "never scales"],
  [on("prometheus", { threshold: "1k" }), "is not a plain number"],
  [on("kafka", { lagThreshold: "1.5" }), "is not a whole number"],
  [on("promethius", {}), 'Did you mean \\"prometheus\\"'],
  [on("external", {}), "{ workload: w, name: external, target: 10"],
  [on("kubernetes-workload", { podSelector: "a==b=c", value: "1" }), "is not a selector"],
  [{ advanced: { scalingModifiers: { formula: "prometheus * 2", target: "1" } } }, "unknown name prometheus"],
  [on("kafka", { lagTreshold: "5" }), 'Did you mean \\"lagThreshold\\"'],
  [{}, "Add `{ workload: w, name: prometheus, value: 10 }` to metrics"],
])("says what is wrong with %j", async (keda, message) => expect(await said(inline(keda))).toContain(message));

const scaledObject = (spec = {}, annotations = {}) => ({
  apiVersion: "keda.sh/v1alpha1",
  kind: "ScaledObject",
  metadata: { name: "s", annotations },
  spec: { scaleTargetRef: { name: "w" }, triggers: [PROMETHEUS], ...spec },
});
const hpa = (metadata) => ({
  apiVersion: "autoscaling/v2",
  kind: "HorizontalPodAutoscaler",
  metadata,
  spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "w" }, maxReplicas: 3 },
});
const withManifests = (...objects) => ({
  duration: "1m",
  manifests: [deployment("w", 1, { containers: [{ name: "app" }] }), ...objects],
});

test("annotations become keys, and KEDA's own HPA is dropped", async () => {
  const annotations = { "autoscaling.keda.sh/paused-replicas": "6", "autoscaling.keda.sh/paused": "no" };
  const owned = hpa({ name: "any", ownerReferences: [{ kind: "ScaledObject", name: "s", controller: true }] });
  const { scalers, hpas } = await scenarioFrom(withManifests(scaledObject({}, annotations), owned));
  expect([scalers, hpas]).toMatchObject([[{ target: "w", pausedReplicas: 6, paused: true }], []]);
});

test.each([
  [[scaledObject(), hpa({ name: "own" })], "already managed by"],
  [[scaledObject({ cooldownPeriod: "30s" })], "must be of type integer"],
  [[scaledObject(on("prometheus", { threshold: 5 }))], "must be of type string"],
  [[scaledObject({ scaleTargetRef: { name: "x" } })], "scales nothing"],
])("says what is wrong with manifests %#", async (objects, message) => {
  expect(await said(withManifests(...objects))).toContain(message);
});

test("a ScaledJob's unfinished Jobs are its jobs at 0s, and no workloads", async () => {
  const template = { spec: { containers: [{ name: "app" }] } };
  const ownerReferences = [{ kind: "ScaledJob", name: "j", controller: true }];
  const manifests = [
    {
      apiVersion: "keda.sh/v1alpha1",
      kind: "ScaledJob",
      metadata: { name: "j" },
      spec: { jobTargetRef: { template }, triggers: [PROMETHEUS] },
    },
    ...["j-a", "j-b"].map((name) => ({
      apiVersion: "batch/v1",
      kind: "Job",
      metadata: { name, ownerReferences },
      spec: { template },
    })),
  ];
  const { workloads } = await scenarioFrom({ duration: "1m", manifests, workloads: [{ name: "j", runTime: "1m" }] });
  expect(workloads).toMatchObject([{ id: "j", kind: "ScaledJob", replicas: { source: { value: 2 } } }]);
});
