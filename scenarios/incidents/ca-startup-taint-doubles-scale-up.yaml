# https://github.com/kubernetes/autoscaler/issues/7268
# `nodeGroups[].startupTaints`, taints that a new node registers with and loses `for` after it turns ready.
# Nodes that exist at 0s and the group's template do not have them.
name: A network agent's taint brings a second node
description: |
  One pending pod gets two nodes. The first turns ready while the network agent's taint is still on it,
  so it is no longer upcoming, the pod still does not fit, and the autoscaler asks for another.
duration: 30m
nodeGroups:
  - name: pool
    minSize: 1
    maxSize: 6
    allocatable: { cpu: 4, memory: 16Gi }
    startupTaints: [{ key: node.cilium.io/agent-not-ready, effect: NoSchedule, for: 25s }]
workloads:
  - { name: renderer, replicas: { 0s: 1, 55s: 2 }, requests: { cpu: 3, memory: 4Gi } }
expect:
  # Arithmetic: asked for at 1m, ready at 2m30s, untainted at 2m55s.
  - { from: 1m, to: 2m20s, nodeGroups.pool.target: 2 }
  - { at: 2m50s, workloads.renderer.pending: 1 }
  - { from: 3m, workloads.renderer.ready: 2 }
  # The thread: a second scale-up, whose node turns out to be unneeded.
  - { at: 3m, nodeGroups.pool.target: 3 }
  - { summary.nodeGroups.pool.peakNodes: 3 }
  - { at: 30m, nodeGroups.pool.nodes: 2 }
