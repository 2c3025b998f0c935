# https://github.com/actions/actions-runner-controller/issues/4618
# https://github.com/actions/actions-runner-controller/issues/643
# `drain: { nodes }`, chosen as for nodeLoss. As kubectl drain does, it cordons the nodes and evicts their pods,
# DaemonSet pods aside, trying again while a budget refuses. The nodes stay, cordoned.
name: A drain for an upgrade kills a protected job
description: |
  A busy runner is marked not safe to evict, and its job dies all the same when the node is drained for an upgrade.
  Only Cluster Autoscaler reads that mark.
duration: 15m
nodeGroups:
  - { name: ci, minSize: 1, maxSize: 3, allocatable: { cpu: 8, memory: 32Gi } }
runners:
  - name: builders
    organization: acme
    requests: { cpu: 2, memory: 4Gi }
    annotations: { cluster-autoscaler.kubernetes.io/safe-to-evict: "false" }
    scaleSet: { minRunners: 0, maxRunners: 5 }
jobs:
  - { at: 1m, duration: 30m }
  - { at: 8m, duration: 30m }
events:
  - { at: 5m, drain: { nodes: [ci-1] } }
expect:
  # 4618: the job ends with the drain.
  - { at: 4m, runners.builders.busy: 1 }
  - { at: 6m, runners.builders.busy: 0 }
  - { summary.runners.builders.jobsLost: 1 }
  # A cordoned node takes no pod, so the next job needs a new one.
  - { from: 6m, nodes.ci-1.pods: 0 }
  - { at: 11m, runners.builders.busy: 1, nodes.ci-2.pods: 1 }
