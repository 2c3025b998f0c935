export const utilization = (averageUtilization, name = "cpu") => ({
  type: "Resource",
  resource: { name, target: { type: "Utilization", averageUtilization } },
});

export const podsMetric = (name, averageValue) => ({
  type: "Pods",
  pods: { metric: { name }, target: { type: "AverageValue", averageValue } },
});

/** `target` is `{ value }` or `{ averageValue }`. */
export const external = (name, target) => ({
  type: "External",
  external: { metric: { name }, target: { type: "value" in target ? "Value" : "AverageValue", ...target } },
});

export const NO_WINDOW = { scaleDown: { stabilizationWindowSeconds: 0 } };

export const cpu = (total, rest = {}) => ({ workload: "web", name: "cpu", total, ...rest });

/** Ten minutes of `web`: four pods of one core, and an HPA that aims at half of that with up to twenty. */
export function web({ workload = {}, hpa = {}, others = [], ...rest }) {
  const own = { name: "web", replicas: 4, requests: { cpu: 1 }, ...workload };
  const scaled = hpa ? { ...own, hpa: { maxReplicas: 20, metrics: [utilization(50)], ...hpa } } : own;
  // The round trip drops the keys that a test has set to undefined.
  return JSON.parse(JSON.stringify({ duration: "10m", workloads: [scaled, ...others], ...rest }));
}
