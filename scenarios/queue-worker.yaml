# KEDA wakes a worker from zero for a queue, and Cluster Autoscaler brings its nodes.
#   simulate scenarios/queue-worker.yaml
#   simulate explain scenarios/queue-worker.yaml worker --at 11m
name: A queue worker that sleeps
duration: 3h

nodeGroups:
  - { name: workers, instanceType: m6i.xlarge, minSize: 0, maxSize: 10, provisionTime: 60s }

workloads:
  - name: worker
    requests: { cpu: 1, memory: 1Gi }
    startupTime: 20s
    keda: # a ScaledObject's spec, as in your manifest
      maxReplicaCount: 20
      triggers:
        - { type: aws-sqs-queue, name: orders, metadata: { queueLength: "50" } }

metrics:
  # Messages a second. Each ready pod takes two a second.
  - workload: worker
    name: orders
    queue:
      arrivals: { 0s: 0, 10m: 5, 30m: 0, 80m: 5, 100m: 0 }
      perPod: 2

expect:
  - { name: Sleeps until there is work, to: 10m, workloads.worker.replicas: 0, nodeGroups.workers.nodes: 0 }
  - { name: Leaves no message behind, summary.metrics.worker:orders.messagesLeft: 0 }
  - { name: Gives everything back, at: 3h, workloads.worker.replicas: 0, nodeGroups.workers.nodes: 0 }
