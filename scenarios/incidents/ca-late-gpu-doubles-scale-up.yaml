# https://github.com/kubernetes/autoscaler/issues/1949
# https://github.com/kubernetes/autoscaler/issues/7095
# `nodeGroups[].devicePluginTime`, from ready until a new node offers its extended resources (default 0s).
name: A GPU that shows up late brings a second node
description: |
  A GPU node turns ready before its device plugin has announced the GPU, so the pod still does not fit and another node is ordered.
  With the provider's accelerator label, the autoscaler knows to wait.
duration: 30m
nodes:
  - { name: control, allocatable: { cpu: 1, memory: 2Gi } }
nodeGroups:
  - name: plain
    maxSize: 4
    labels: { pool: plain }
    allocatable: { cpu: 4, memory: 16Gi, nvidia.com/gpu: 1 }
    devicePluginTime: 35s
  - name: labelled
    maxSize: 4
    labels: { pool: labelled, k8s.amazonaws.com/accelerator: nvidia-tesla-t4 }
    allocatable: { cpu: 4, memory: 16Gi, nvidia.com/gpu: 1 }
    devicePluginTime: 35s
workloads:
  - {
      name: train,
      nodeSelector: { pool: plain },
      requests: { cpu: 2, nvidia.com/gpu: 1 },
      limits: { nvidia.com/gpu: 1 },
    }
  - {
      name: infer,
      nodeSelector: { pool: labelled },
      requests: { cpu: 2, nvidia.com/gpu: 1 },
      limits: { nvidia.com/gpu: 1 },
    }
expect:
  # 1949: two nodes for one pod, and the spare goes about a quarter of an hour later.
  - { summary.nodeGroups.plain.peakNodes: 2 }
  - { at: 30m, nodeGroups.plain.nodes: 1 }
  # The answer in 1949, and gpu_processor.go: a labelled node without its GPU counts as still starting.
  - { nodeGroups.labelled.target: { max: 1 } }
  # Arithmetic: asked for at 30s and 40s, ready 90s later, with a GPU 35s after that.
  - { at: 2m25s, workloads.train.pending: 1, workloads.infer.pending: 1 }
  - { from: 3m, workloads.train.ready: 1, workloads.infer.ready: 1 }
