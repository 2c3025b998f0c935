# https://github.com/kubernetes/autoscaler/issues/7095
# https://github.com/kubernetes/autoscaler/issues/1497
# `backoffLimit` is the Job's own field.
name: A scale-down ends a Job that allows no retry
description: |
  A long Job sits alone on an underused node. Its safe-to-evict mark is on the Job, not on the pod, so it counts for nothing.
  The node is drained, the evicted pod counts as a failure, and with backoffLimit 0 the Job is over.
duration: 40m
manifests:
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: export
      annotations: { cluster-autoscaler.kubernetes.io/safe-to-evict: "false" }
    spec:
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          containers:
            - { name: export, image: "export:1", resources: { requests: { cpu: 500m, memory: 1Gi } } }
nodeGroups:
  - { name: pool, minSize: 1, maxSize: 4, size: 2, allocatable: { cpu: 4, memory: 16Gi } }
workloads:
  - { name: export, runTime: 2h, placement: { pool-2: 1 } }
  - { name: web, requests: { cpu: 3, memory: 2Gi }, placement: { pool-1: 1 } }
expect:
  # 1497: the pod is evicted all the same; the drain rules read the pod's annotations only.
  - { to: 10m, workloads.export.ready: 1 }
  - { at: 11m, nodeGroups.pool.nodes: 1 }
  - { summary.workloads.export.evictions: 1 }
  # 7095: the Job runs out of retries. Without a podFailurePolicy, an eviction counts towards backoffLimit.
  - { from: 11m, workloads.export.ready: 0, workloads.export.pending: 0 }
