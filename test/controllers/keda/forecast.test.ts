import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { HpaController } from "../../../src/controllers/hpa/run/controller.js";
import { ObjectMetrics } from "../../../src/controllers/keda/run/object-metrics.js";
import { simulate } from "../../../src/simulation/simulate.js";
import { play } from "../../support/play.js";
import { scenarioFrom } from "../../support/scenario.js";

const at = fc.integer({ min: 1, max: 2300 }).map((seconds) => `${seconds}s`);
const steps = (...values) =>
  fc.dictionary(at, fc.constantFrom(...values), { maxKeys: 5 }).map((later) => ({ "0s": values[0], ...later }));
const window = fc.constantFrom(0, 60, 300).map((stabilizationWindowSeconds) => ({ stabilizationWindowSeconds }));
const trigger = (name, metricType = "AverageValue") => ({
  type: "aws-sqs-queue",
  name,
  metricType,
  metadata: { queueLength: "10", activationQueueLength: "2" },
});

const keda = fc
  .record({
    counts: fc.constantFrom({}, { minReplicaCount: 2 }, { minReplicaCount: 2, idleReplicaCount: 0 }),
    maxReplicaCount: fc.constantFrom(3, 20),
    pollingInterval: fc.constantFrom(7, 30),
    cooldownPeriod: fc.constantFrom(0, 100, 300),
    behavior: fc.option(fc.record({ scaleUp: window, scaleDown: window }), { nil: undefined }),
    triggers: fc.constantFrom([trigger("in")], [trigger("in", "Value")], [trigger("in"), trigger("level")]),
  })
  .map(({ counts, behavior, ...rest }) => ({
    ...counts,
    ...rest,
    ...(behavior && { advanced: { horizontalPodAutoscalerConfig: { behavior } } }),
  }));

const scenarios = fc
  .record({
    keda,
    startupTime: fc.constantFrom("0s", "20s"),
    metricsDelay: fc.constantFrom("0s", "20s"),
    measureFrom: fc.constantFrom("0s", "200s"),
    arrivals: fc.oneof(
      steps(0, 0.1, 1, 3, null),
      steps(0, 0.2, 2).map((ramp) => ({ ramp, noise: 0.1 })),
    ),
    bursts: fc.dictionary(at, fc.integer({ min: 1, max: 200 }), { maxKeys: 2 }),
    level: steps(0, 1, 25, null),
    events: fc.array(
      fc.oneof(
        fc.record({ at, set: fc.record({ "workloads.w.replicas": fc.nat(6) }) }),
        fc.record({ at, set: fc.record({ "workloads.w.keda.cooldownPeriod": fc.nat(200) }) }),
        fc.record({ at, rollout: fc.constant({ workload: "w" }) }),
      ),
      { maxLength: 3 },
    ),
  })
  .map(({ keda, startupTime, metricsDelay, measureFrom, arrivals, bursts, level, events }) => ({
    duration: "40m",
    measureFrom,
    hpaController: { metricsDelay },
    workloads: [{ name: "w", startupTime, keda }],
    metrics: [
      { workload: "w", name: "in", queue: { arrivals, bursts, perPod: 0.5 } },
      ...(keda.triggers.length > 1 ? [{ workload: "w", name: "level", value: level }] : []),
    ],
    events,
  }));

test("reading queues ahead changes no decision, signal or figure of a run that is traced, and so reads nothing ahead", async () => {
  const property = fc.asyncProperty(scenarios, async (scenario) => {
    const full = await play(scenario, { traced: true });
    // These two would have the queue sampled at every step, and fewer passes skipped.
    const records = (signal) => !signal.startsWith("metrics.") && !signal.endsWith(".ableToScale");
    const decisions = [];
    const { signals, summary } = simulate(full.scenario, { records, onDecision: (each) => decisions.push(each) });
    expect(decisions).toEqual(full.decisions.filter(({ routine }) => !routine));
    expect([...signals]).toEqual([...full.signals].filter(([signal]) => records(signal)));
    expect(summary).toEqual(full.summary);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
}, 60_000);

test("a queue in balance has under a tenth of its polls and HPA passes made in full", async () => {
  const scenario = await scenarioFrom({
    duration: "10h",
    workloads: [{ name: "w", replicas: 2, keda: { triggers: [trigger("in")] } }],
    metrics: [{ workload: "w", name: "in", queue: { arrivals: 1, bursts: { "0s": 20 }, perPod: 0.5 } }],
  });
  const [polls, passes] = [vi.spyOn(ObjectMetrics.prototype, "poll"), vi.spyOn(HpaController.prototype, "reconcile")];
  expect(simulate(scenario).summary.workloads.w).toMatchObject({ peakReplicas: 2, scaleDowns: 0 });
  expect(polls.mock.calls.length).toBeLessThan(36_000 / 30 / 10);
  expect(passes.mock.calls.length).toBeLessThan(36_000 / 15 / 10);
  vi.restoreAllMocks();
});
