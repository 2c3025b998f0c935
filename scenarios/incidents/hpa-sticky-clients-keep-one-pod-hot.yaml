# https://github.com/cilium/cilium/issues/12551
# https://github.com/kubernetes/kubernetes/issues/101887
# `metrics[].servingPods`, a series: `total` is shared among at most that many of the oldest ready pods (default all).
name: Long-lived connections keep one pod hot and the HPA content
description: |
  A client holds one connection, so the pod that the HPA adds gets nothing. One pod at its limit and one idle
  average out at the target, and scaling stops with most of the demand unserved.
duration: 20m
workloads:
  - name: resolver
    replicas: 1
    requests: { cpu: 1 }
    limits: { cpu: 1 }
    hpa:
      minReplicas: 1
      maxReplicas: 10
      metrics:
        - type: Resource
          resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } }
metrics:
  - { workload: resolver, name: cpu, total: { 0s: 400m, 2m: 4 }, servingPods: 1 }
expect:
  # 12551: 100% and 0% make 50%, and no more pods come. Arithmetic: one pod serves 1 of 4 cores.
  - {
      from: 3m,
      workloads.resolver.replicas: 2,
      workloads.resolver.cpuUtilization: 0.5,
      workloads.resolver.unmetFraction: 0.75,
    }
