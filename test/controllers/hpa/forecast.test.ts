import fc from "fast-check";
import { expect, test } from "vitest";
import { simulate } from "../../../src/simulation/simulate.js";
import { cpu, external, utilization, web } from "../../support/hpa.js";
import { play } from "../../support/play.js";
import { scenarioFrom } from "../../support/scenario.js";

const at = fc.integer({ min: 1, max: 1700 }).map((seconds) => `${seconds}s`);
const window = fc.constantFrom(0, 30, 300).map((stabilizationWindowSeconds) => ({ stabilizationWindowSeconds }));
const steps = (...values) =>
  fc.dictionary(at, fc.constantFrom(...values), { maxKeys: 4 }).map((later) => ({ "0s": values[0], ...later }));
const event = fc.oneof(
  fc.record({ at, set: fc.record({ "workloads.web.replicas": fc.nat(12) }) }),
  fc.record({ at, set: fc.record({ "workloads.web.hpa.maxReplicas": fc.integer({ min: 2, max: 12 }) }) }),
  fc.record({ at, set: fc.record({ "workloads.web.hpa.behavior": fc.record({ scaleDown: window }) }) }),
  fc.record({ at, rollout: fc.constant({ workload: "web" }) }),
  fc.record({
    at,
    scaleApiFailure: fc.record({
      workload: fc.constant("web"),
      verb: fc.constantFrom("get", "update"),
      for: fc.constant("1m"),
    }),
  }),
);
const scenarios = fc.record({
  seed: fc.nat(99),
  duration: fc.constant("30m"),
  hpaController: fc.record({
    metricsDelay: fc.constantFrom("0s", "20s"),
    downscaleStabilization: fc.constantFrom("1m", "5m"),
  }),
  workload: fc.record({ startupTime: fc.constantFrom("0s", "40s"), requests: fc.constant({ cpu: 1, memory: 100 }) }),
  hpa: fc.record({
    metrics: fc.shuffledSubarray(
      [utilization(50), utilization(50, "memory"), external("depth", { averageValue: 10 })],
      { minLength: 1 },
    ),
    behavior: fc.option(fc.record({ scaleUp: window, scaleDown: window }), { nil: undefined }),
  }),
  metrics: fc.tuple(
    fc
      .tuple(steps(2, 1, 4), steps(0, 1))
      .map(([total, missingPods]) => cpu({ steps: total, noise: 0.08 }, { missingPods })),
    steps(48, 20, 42).map((perPod) => ({ workload: "web", name: "memory", perPod })),
    fc.oneof(
      steps(40, 10, 60, null).map((value) => ({ name: "depth", value })),
      steps(4, 2, 5).map((arrivals) => ({ name: "depth", queue: { arrivals, workload: "web", perPod: 1 } })),
    ),
  ),
  events: fc.array(event, { maxLength: 3 }),
});

test("an HPA that works its passes out ahead decides as one that makes each in full, as a traced one does", async () => {
  const property = fc.asyncProperty(scenarios, async (scenario) => {
    const [quick, full] = [await play(web(scenario)), await play(web(scenario), { traced: true })];
    expect(full.decisions.filter(({ controller }) => controller === "hpa")).toHaveLength(121);
    expect(quick.decisions).toEqual(full.decisions.filter(({ routine }) => !routine));
    expect(quick.signals).toEqual(full.signals);
    // With nobody reading AbleToScale, the forecast also spans passes that the window holds.
    const decisions = [];
    const records = (signal) => !signal.endsWith(".ableToScale");
    const { signals } = simulate(full.scenario, { records, onDecision: (decision) => decisions.push(decision) });
    expect(decisions).toEqual(quick.decisions);
    expect([...signals]).toEqual([...full.signals].filter(([signal]) => records(signal)));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
}, 60_000);

test.each([600, 900, 1200, 1500])(
  "a second dip, from %ds on, lowers the count just as the window runs out",
  async (seconds) => {
    const total = { "0s": 2, "1m": 1, "2m": 2, [`${seconds}s`]: 1 };
    const scenario = await scenarioFrom(web({ duration: "30m", metrics: [cpu(total)] }));
    const { signals } = simulate(scenario, { records: (signal) => signal === "workloads.web.replicas" });
    // The last pass that asked for 4 came 15s before the dip.
    expect(signals.get("workloads.web.replicas")).toEqual({
      timesMs: [0, (seconds - 15 + 300) * 1000],
      values: [4, 2],
    });
  },
);
