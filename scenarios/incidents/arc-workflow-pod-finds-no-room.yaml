# https://github.com/actions/actions-runner-controller/issues/3004
# https://github.com/actions/actions-runner-controller/issues/2895
# `runners[].workflowPod: { requests }`, for containerMode kubernetes. A runner that takes a job makes this pod
# on its own node, past the scheduler, until the job ends. If the pod is refused, the job is lost.
name: Workflow pods fail on a full node, and no node is added
description: |
  Four small runner pods share a node that has room for two of their workflow pods. The kubelet refuses the other two
  and their jobs fail. No pod is ever pending, so the group does not grow.
duration: 20m
nodeGroups:
  - { name: ci, minSize: 1, maxSize: 5, allocatable: { cpu: 8, memory: 32Gi } }
runners:
  - name: builders
    organization: acme
    requests: { cpu: 250m, memory: 512Mi }
    startupTime: 10s
    scaleSet: { minRunners: 0, maxRunners: 10 }
    workflowPod: { requests: { cpu: 3, memory: 4Gi } }
jobs:
  - { at: 1m, count: 4, duration: 10m }
expect:
  # Both threads; createPod in runner-container-hooks sets nodeName. Arithmetic: 4 × 0.25 + 2 × 3 leaves 1 core of 8.
  - { summary.runners.builders.jobsLost: 2 }
  - { at: 5m, runners.builders.busy: 2, cluster.cpuRequested: 6.5 }
  - { cluster.pendingPods: 0, nodeGroups.ci.target: 1 }
