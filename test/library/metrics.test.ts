import { describe, expect, test } from "vitest";
import { evaluateMetric, evaluateMetrics, MetricError, MultiMetricError } from "../../src/library/metrics.js";

const times = (count, pod) => Array.from({ length: count }, () => pod);
const cpu = (averageUtilization, ...pods) => ({ type: "Resource", target: { averageUtilization }, pods: pods.flat() });
const using = (count, usage) => times(count, { usage, request: 1 });
const external = (value, target, readyPods) => ({ type: "External", target, value, readyPods });
const BROKEN = cpu(50, { usage: 1 });

function errorOf(evaluate) {
  try {
    return evaluate();
  } catch (error) {
    return error;
  }
}

describe("one tolerance governs every type", () => {
  test.each([
    ["Resource utilization", (load) => cpu(100, using(10, load))],
    ["Resource average", (load) => ({ type: "Resource", target: { averageValue: 1 }, pods: using(10, load) })],
    ["ContainerResource", (load) => ({ ...cpu(100, using(10, load)), type: "ContainerResource" })],
    ["Pods", (load) => ({ type: "Pods", target: { averageValue: 1 }, pods: using(10, load) })],
    ["Object value", (load) => ({ type: "Object", target: { value: 1 }, value: load })],
    ["Object average", (load) => ({ type: "Object", target: { averageValue: 1 }, value: 10 * load })],
    ["External value", (load) => external(load, { value: 1 })],
    ["External average", (load) => external(10 * load, { averageValue: 1 })],
  ])("%s", (_, metricAt) => {
    expect([0.89, 0.9, 1.1, 1.11].map((load) => evaluateMetric(metricAt(load), 10))).toEqual([9, 10, 10, 12]);
    expect(evaluateMetric(metricAt(1.05), 10, { tolerance: 0 })).toBe(11);
    expect(evaluateMetrics([metricAt(1.4)], 10, { tolerance: 0.5 })).toBe(10);
  });
});

describe("pods that are set aside", () => {
  const silent = (count) => times(count, { request: 1 });
  const unready = (count) => times(count, { request: 1, usage: 9, ready: false });

  test("count as idle on the way up", () => {
    expect(evaluateMetric(cpu(50, using(2, 2), silent(1), unready(1)), 4)).toBe(8);
    expect(evaluateMetric(cpu(50, using(2, 0.75), unready(2)), 4)).toBe(4);
  });

  test("on the way down, those without a sample use their whole request and unready ones are left out", () => {
    expect(evaluateMetric(cpu(50, using(9, 0.1), silent(1), unready(2)), 12)).toBe(4);
  });

  test("a ratio below 1 never raises the count, though there are more pods than replicas", () => {
    // (9 × 30 + 100) div 10 = 37%, so 10 × 0.74 → 8.
    expect([7, 9].map((current) => evaluateMetric(cpu(50, using(9, 0.3), silent(1)), current))).toEqual([7, 8]);
  });

  test("a ratio above 1 never lowers the count, though there are fewer pods than replicas", () => {
    expect([5, 7].map((current) => evaluateMetric(cpu(50, using(3, 1), silent(1)), current))).toEqual([6, 7]);
  });
});

test("sums beyond 2^53 stay exact", () => {
  // One thousandth of a byte short of 50%, which doubles would round away.
  const request = 2 ** 40;
  const pods = [...times(99, { usage: request / 2, request }), { usage: request / 2 - 0.001, request }];
  expect(evaluateMetric(cpu(1, pods), 100)).toBe(49 * 100);
});

test("a value target multiplies the ready pods, or one pod from zero", () => {
  expect(evaluateMetric(external(30, { value: 10 }, 2), 8)).toBe(6);
  expect([0, 10, 25].map((value) => evaluateMetric(external(value, { value: 10 }), 0))).toEqual([0, 1, 3]);
  expect([0, 10].map((value) => evaluateMetric(external(value, { averageValue: 10 }), 0))).toEqual([0, 1]);
});

describe("several metrics", () => {
  test("the highest proposal wins, and none gives 0", () => {
    expect(
      evaluateMetrics([cpu(50, using(4, 0.25)), external(70, { averageValue: 10 }), cpu(50, using(4, 0.5))], 4),
    ).toBe(7);
    expect(evaluateMetrics([], 4)).toBe(0);
  });

  test("a partial failure carries the best proposal, even a scale-down", () => {
    const error = errorOf(() => evaluateMetrics([{ type: "Magic" }, cpu(50, using(4, 0.25)), BROKEN], 4));
    expect(error).toBeInstanceOf(MultiMetricError);
    expect(error).toMatchObject({
      partial: true,
      replicas: 2,
      message: 'evaluator multi metric error: 2 errors, first error is unknown metric source type "Magic"',
    });
    expect(error.errors[1].message).toContain("request");
  });

  test("a total failure carries 0", () => {
    expect(errorOf(() => evaluateMetrics([BROKEN], 4))).toMatchObject({ partial: false, replicas: 0 });
  });
});

test.each([
  [cpu(50), "no ready pod has a sample"],
  [cpu(50, { usage: 1, request: 0 }), "the pods' requests add up to 0"],
  [cpu(0, using(1, 1)), "averageUtilization must be a number, 1 or more"],
  [cpu(50, { usage: "1", request: 1 }), "usage must be a number, 0 or more"],
  [external(NaN, { value: 1 }), "value must be a number"],
  [external(1, { averageUtilization: 50 }), "the target has no field that this type of metric takes"],
])("%j fails: %s", (metric, message) => {
  expect(errorOf(() => evaluateMetric(metric, 1))).toStrictEqual(new MetricError(message));
});

test("a count or tolerance that makes no sense is the caller's mistake, not a metric's", () => {
  expect(() => evaluateMetrics([BROKEN], 1.5)).toThrow(RangeError);
  expect(() => evaluateMetrics([BROKEN], 1, { tolerance: -1 })).toThrow(RangeError);
});

describe("a negative value", () => {
  test.each([
    ["External", { averageValue: 2 }, -5, -2],
    ["Object", { value: 10 }, -5, -2],
    ["External", { averageValue: 2 }, -1, 0],
  ])("of an %s metric with the target %j is taken", (type, target, value, wanted) => {
    expect(evaluateMetric({ type, target, value }, 4)).toBe(wanted);
  });

  test("gives a negative count only if the first metric has one", () => {
    const negative = { type: "External", target: { averageValue: 1 }, value: -3 };
    expect(evaluateMetrics([negative], 4)).toBe(-3);
    expect(() => evaluateMetrics([BROKEN, negative], 4)).toThrow(
      expect.objectContaining({ replicas: 0, partial: true }),
    );
  });
});

describe("a caller's evaluator", () => {
  const pods = [{ usage: 2, request: 1 }];
  const METRICS = [
    { type: "Resource", target: { averageValue: 1 }, pods },
    { type: "Pods", target: { averageValue: 1 }, pods },
    { type: "Object", target: { averageValue: 1 }, value: 2 },
    { type: "External", target: { averageValue: 1 }, value: 2 },
  ];

  test.each(METRICS)("replaces the rule for $type and no other", (replaced) => {
    const options = {
      tolerance: 0.5,
      evaluators: { [replaced.type]: (_, count, { tolerance }) => count + 12 * tolerance },
    };
    expect(METRICS.map((metric) => evaluateMetric(metric, 1, options))).toEqual(
      METRICS.map((metric) => (metric === replaced ? 7 : 2)),
    );
    expect(evaluateMetrics(METRICS, 1, options)).toBe(7);
  });

  test("that throws fails its own metric", () => {
    const cause = new Error("no data");
    const Pods = () => {
      throw cause;
    };
    expect(() => evaluateMetrics(METRICS, 1, { evaluators: { Pods } })).toThrow(
      expect.objectContaining({ partial: true, replicas: 2, errors: [expect.objectContaining({ cause })] }),
    );
  });

  test("must be for a known type, and return a whole number", () => {
    expect(() => evaluateMetrics(METRICS, 1, { evaluators: { pods: () => 1 } })).toThrow('Did you mean "Pods"?');
    expect(() => evaluateMetrics(METRICS, 1, { evaluators: { Pods: () => 1.5 } })).toThrow(RangeError);
  });
});
