/** Markup, quotes, the ends of a script and a comment, a replacement pattern, and control characters. */
export const ODD_TEXT = `</script><img src=x onerror="alert('x')"><!--$&\u0007\u2028`;
export const ODD_TEXT_SHOWN = `</script><img src=x onerror="alert('x')"><!--$&\\u0007\\u2028`;

const cpuHpa = (maxReplicas: number) => ({
  minReplicas: 2,
  maxReplicas,
  metrics: [{ type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 50 } } }],
});

/** Demand of 12 cores from 10m to 30m, which 8 pods limited to 1 core cannot serve. */
export function rush(changes: object = {}) {
  return {
    name: "Rush",
    duration: "1h",
    nodeGroups: [{ name: "general", minSize: 1, maxSize: 5, allocatable: { cpu: 4, memory: "16Gi" }, pricePerHour: 1 }],
    workloads: [{ name: "web", replicas: 2, requests: { cpu: 1 }, limits: { cpu: 1 }, hpa: cpuHpa(8) }],
    metrics: [{ workload: "web", name: "cpu", total: { "0s": 1, "10m": 12, "30m": 1 } }],
    ...changes,
  };
}

/** Workload `app-N` has a demand of N cores, with noise. */
export function manyWorkloads(count: number, duration = "10m") {
  const names = Array.from({ length: count }, (_, index) => `app-${index + 1}`);
  return {
    duration,
    workloads: names.map((name) => ({ name, replicas: 2, requests: { cpu: 1 } })),
    metrics: names.map((workload, index) => ({
      workload,
      name: "cpu",
      total: { steps: { "0s": index + 1 }, noise: 0.1 },
    })),
  };
}

/** Workloads under HPAs, each with a rise in demand from 20m to 40m. That of `app-10` is too much for its maxReplicas. */
export function fleet(count: number) {
  const names = Array.from({ length: count }, (_, index) => `app-${index + 1}`);
  return {
    duration: "1h",
    workloads: names.map((name) => ({ name, replicas: 2, requests: { cpu: 1 }, hpa: cpuHpa(8) })),
    metrics: names.map((workload) => ({
      workload,
      name: "cpu",
      total: { "0s": 1, "20m": workload === "app-10" ? 12 : 2, "40m": 1 },
    })),
  };
}
