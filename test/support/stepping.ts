/**
 * Worked by hand: 2 pods of 1 core at a target of 50%. At 1m the load goes from 1 core to 2, so the HPA wants 4;
 * at 3m it goes to 3 cores, and the HPA wants 6.
 */
export const STEPPING = `name: Stepping
duration: 5m
workloads:
  - name: web
    replicas: 2
    requests: { cpu: 1 }
    hpa:
      maxReplicas: 10
      metrics:
        - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } } }
  - { name: idle, replicas: 1 }
metrics:
  - { workload: web, name: cpu, total: { 0s: 1, 1m: 2, 3m: 3 } }
`;

/** The scenario with expectations, the first of them on line 15. */
export function steppingWith(...expectations: string[]) {
  return `${STEPPING}expect:\n${expectations.map((text) => `  - ${text}\n`).join("")}`;
}
