# https://github.com/kubernetes/autoscaler/issues/1650
# https://github.com/eksctl-io/eksctl/issues/1066
# `volumeSize` is the node's disk, in GiB, as in the second thread's file.
name: A group with a large disk takes pods that need much scratch space
description: |
  Each pod requests 60Gi of ephemeral storage and each node has a 100 GiB disk. The group has a node to go by, so a second pod brings a second node.
duration: 10m
manifests:
  - apiVersion: eksctl.io/v1alpha5
    kind: ClusterConfig
    metadata: { name: lab, region: us-east-1 }
    nodeGroups:
      - { name: work, instanceType: m5.xlarge, volumeSize: 100, minSize: 1, maxSize: 5, desiredCapacity: 1 }
workloads:
  - { name: unpack, replicas: { 0s: 1, 2m: 2 }, requests: { cpu: 500m, ephemeral-storage: 60Gi } }
expect:
  # Arithmetic: less the kubelet's 10% and 1Gi, about 89Gi is left, which holds one pod and not two.
  - { at: 1m, workloads.unpack.ready: 1 }
  # 1650: with a node in the group, scaling on ephemeral storage works.
  - { from: 5m, workloads.unpack.ready: 2, nodeGroups.work.nodes: 2 }
