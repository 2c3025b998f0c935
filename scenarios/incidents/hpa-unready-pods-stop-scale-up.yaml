# https://github.com/kubernetes/kubernetes/issues/130130
# https://github.com/kubernetes/kubernetes/issues/64088
# `readinessFailure: { workload, count, for }`. That many of its ready pods (default all) turn unready and keep running.
name: An HPA adds nothing while all its pods fail their probes
description: |
  Load triples and every pod fails its readiness probe. A Value target multiplies its ratio by the ready pods, which are none,
  so the HPA asks for nothing just when more is needed.
duration: 15m
workloads:
  - name: gateway
    replicas: 4
    requests: { cpu: 500m }
    hpa:
      minReplicas: 4
      maxReplicas: 12
      metrics:
        - type: External
          external: { metric: { name: wait_ms }, target: { type: Value, value: 100 } }
metrics:
  - { name: wait_ms, value: { 0s: 100, 2m: 300 } }
events:
  - { at: 2m, readinessFailure: { workload: gateway, for: 8m } }
expect:
  # 130130, and getUsageRatioReplicaCount in replica_calculator.go: 3 × 0 ready pods.
  - { from: 2m, to: 9m50s, workloads.gateway.ready: 0, workloads.gateway.replicas: 4 }
  # Arithmetic: 3 × 4 as soon as they are ready again.
  - { from: 11m, workloads.gateway.replicas: 12 }
