/** Four cores a node; a new one is ready 90 s after it is asked for. */
export function group(more = {}) {
  return { name: "general", minSize: 1, maxSize: 10, allocatable: { cpu: 4, memory: "16Gi" }, ...more };
}

export const CPU_AT_50 = {
  type: "Resource",
  resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 50 } },
};

/** One core a pod, under an HPA that wants two pods for each core of load. */
export function scaledWeb(hpa = {}, more = {}) {
  const spec = { minReplicas: 1, maxReplicas: 20, metrics: [CPU_AT_50], ...hpa };
  return { name: "web", requests: { cpu: 1, memory: "1Gi" }, hpa: spec, ...more };
}

export function cpuLoad(total, more = {}) {
  return { workload: "web", name: "cpu", total, ...more };
}
