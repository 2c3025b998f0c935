# https://github.com/kubernetes/autoscaler/issues/3183
# A CronJob is a workload under its own name, and `runTime` is that of each of its pods, as for a Job.
# Its schedule is read against `start`; here the first run is at 5s.
name: A frequent CronJob that may not be evicted keeps every node
description: |
  A large batch has ended and one node would do, but all three stay. Small pods marked not safe to evict arrive each minute,
  the scheduler spreads them, and so no node is ever without one for long enough to be called unneeded.
duration: 1h
start: 2026-01-05T00:00:55Z
manifests:
  - apiVersion: batch/v1
    kind: CronJob
    metadata: { name: poller }
    spec:
      schedule: "* * * * *"
      jobTemplate:
        spec:
          parallelism: 3
          template:
            metadata: { annotations: { cluster-autoscaler.kubernetes.io/safe-to-evict: "false" } }
            spec:
              restartPolicy: Never
              containers:
                - { name: poller, image: "poller:1", resources: { requests: { cpu: 200m, memory: 800Mi } } }
nodeGroups:
  - { name: batch, minSize: 1, maxSize: 5, size: 3, allocatable: { cpu: 4, memory: 16000Mi } }
workloads:
  - { name: poller, runTime: 90s }
  - name: crunch
    kind: Job
    runTime: 10m
    requests: { cpu: 3, memory: 12000Mi }
    placement: { batch-1: 1, batch-2: 1, batch-3: 1 }
expect:
  # Arithmetic: runs begin at 5s past each minute and last 90s, so two overlap for 30s of each minute.
  - { at: 30m20s, workloads.poller.ready: 6 }
  - { at: 30m50s, workloads.poller.ready: 3 }
  # The thread: no node is removed.
  - { nodeGroups.batch.nodes: 3 }
  - { at: 50m, nodes.batch-2.blockingReason: NotSafeToEvictAnnotation }
