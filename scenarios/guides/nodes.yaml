# Worked through in docs/guides.md: which machines, and how eagerly to give them back?
name: Choosing an instance type and a scale-down threshold
duration: 6h
measureFrom: 10m # until then, the nodes catch up with the first pods
nodeGroups:
  - { name: general, instanceType: m6i.large, minSize: 1, maxSize: 40 }
clusterAutoscaler:
  scale-down-utilization-threshold: 0.5
workloads:
  - name: api
    requests: { cpu: 500m, memory: 1Gi }
    limits: { cpu: 1 }
    startupTime: 20s
    hpa:
      minReplicas: 4
      maxReplicas: 80
      metrics:
        - type: Resource
          resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } }
  - { name: search, replicas: 6, requests: { cpu: 600m, memory: 2Gi }, startupTime: 1m, pdb: { maxUnavailable: 1 } }
  # Every node pays for this, which counts against small machines.
  - { name: log-agent, kind: DaemonSet, requests: { cpu: 200m, memory: 256Mi } }
metrics:
  - { workload: api, name: cpu, total: { wave: { min: 2, max: 14, period: 3h, peakAt: 1h30m } } }
expect:
  - summary.workloads.api.secondsUnmet: 0
  - name: Little churn
    summary.evictions: { max: 15 }
