# https://github.com/actions/actions-runner-controller/issues/1535
# https://github.com/actions/actions-runner-controller/issues/1581
# The time that an evicted runner waits for its job is in the manifest (15s where it is not set).
name: An evicted runner finishes its job within the grace period
description: |
  A scale-down evicts a busy runner with three minutes of work left. It is set to wait up to eight minutes for its job,
  so the job ends well, and the node goes only then.
duration: 25m
manifests:
  - apiVersion: actions.summerwind.dev/v1alpha1
    kind: RunnerDeployment
    metadata: { name: builders }
    spec:
      replicas: 1
      template:
        metadata: { annotations: { cluster-autoscaler.kubernetes.io/safe-to-evict: "true" } }
        spec:
          repository: acme/website
          dockerEnabled: false
          terminationGracePeriodSeconds: 540
          env: [{ name: RUNNER_GRACEFUL_STOP_TIMEOUT, value: "480" }]
          resources: { requests: { cpu: 1, memory: 2Gi } }
nodeGroups:
  - { name: ci, minSize: 1, maxSize: 3, size: 2, allocatable: { cpu: 8, memory: 32Gi } }
workloads:
  - { name: cache, requests: { cpu: 5, memory: 4Gi }, placement: { ci-1: 1 } }
runners:
  - { name: builders, placement: { ci-2: 1 } }
jobs:
  - { at: 8m, duration: 5m15s }
expect:
  # runner/graceful-stop.sh, and the maintainer's advice quoted in 1535. Arithmetic: evicted at 10m15s, done at 13m15s.
  - { summary.runners.builders.jobsLost: 0, summary.runners.builders.jobsUnfinished: 0 }
  - { from: 10m20s, to: 13m, nodes.ci-2.status: draining }
  - { from: 14m, nodeGroups.ci.nodes: 1 }
