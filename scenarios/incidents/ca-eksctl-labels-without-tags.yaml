# https://github.com/eksctl-io/eksctl/issues/1066
# The file already says what the autoscaler will believe.
name: An empty eksctl group is known only by its tags
description: |
  Two self-managed groups at zero have the labels that their pods select. Only one repeats its label as a node-template tag.
  The autoscaler builds an empty group's template from the tags, so the other group is never raised.
duration: 20m
manifests:
  - apiVersion: eksctl.io/v1alpha5
    kind: ClusterConfig
    metadata: { name: lab, region: us-east-1 }
    nodeGroups:
      - { name: base, instanceType: m5.large, minSize: 1, maxSize: 1, desiredCapacity: 1 }
      - {
          name: untagged,
          instanceType: r5.xlarge,
          minSize: 0,
          maxSize: 5,
          desiredCapacity: 0,
          labels: { purpose: notebooks },
        }
      - name: tagged
        instanceType: r5.xlarge
        minSize: 0
        maxSize: 5
        desiredCapacity: 0
        labels: { purpose: reports }
        tags: { k8s.io/cluster-autoscaler/node-template/label/purpose: reports }
workloads:
  - { name: notebook, nodeSelector: { purpose: notebooks }, requests: { cpu: 2, memory: 4Gi } }
  - { name: report, nodeSelector: { purpose: reports }, requests: { cpu: 2, memory: 4Gi } }
expect:
  # The thread, and buildNodeFromTemplate in aws_manager.go. Only a managed group's labels are also asked of EKS.
  - { workloads.notebook.pending: 1, nodeGroups.untagged.target: 0 }
  - { from: 3m, workloads.report.ready: 1, nodeGroups.tagged.nodes: 1 }
