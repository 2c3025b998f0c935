import { expect, test } from "vitest";
import { cpu, external, utilization, web } from "../../support/hpa.js";
import { play } from "../../support/play.js";

const memory = { workload: "web", name: "memory", perPod: "900Mi" };
const depth = { name: "depth", value: 91 };

test.each([
  ["exactly at target", [utilization(50)], [cpu(3)], 6],
  ["a little above target, though within the tolerance", [utilization(50)], [cpu(3.1)], 7],
  ["each pod's overhead counts", [utilization(50)], [cpu(3, { perPod: 0.2 })], 10],
  ["no less than the minimum", [utilization(50)], [cpu(0.1)], 2],
  ["no more than the maximum", [utilization(50)], [cpu(99)], 20],
  ["the metric that needs most", [utilization(50), external("depth", { averageValue: 10 })], [cpu(3), depth], 10],
  [
    "usage that more pods do not lower is left aside",
    [utilization(50, "memory"), utilization(50)],
    [memory, cpu(3)],
    6,
  ],
  ["a Value target is left aside", [external("depth", { value: 1 })], [depth], 2],
  ["a metric that nothing describes is left aside", [utilization(50)], [], 2],
])("the first count: %s", async (_, hpaMetrics, metrics, count) => {
  const workload = { replicas: undefined, requests: { cpu: 1, memory: "1Gi" }, startupTime: "1m" };
  const { at } = await play(web({ duration: "1s", workload, hpa: { minReplicas: 2, metrics: hpaMetrics }, metrics }));
  expect(at(0, "workloads.web.ready")).toBe(count);
});
