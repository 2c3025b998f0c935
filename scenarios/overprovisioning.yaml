# Placeholder pods of low priority keep a spare node warm. Real pods push them out and start at once;
# the placeholders then wait for the new node in their stead.
#   simulate scenarios/overprovisioning.yaml
#   simulate compare scenarios/overprovisioning.yaml --set workloads.placeholder.replicas=0
name: A spare node, kept warm
duration: 40m

nodeGroups:
  - name: general
    minSize: 1
    maxSize: 10
    size: 2
    allocatable: { cpu: 4, memory: 16Gi }
    provisionTime: 3m
    pricePerHour: 0.192

workloads:
  - name: checkout
    replicas: { 0s: 4, 15m: 8 } # a sale begins
    requests: { cpu: 1, memory: 2Gi }
    startupTime: 15s
    placement: { general-1: 4 }

  - name: placeholder
    replicas: 4
    requests: { cpu: 1, memory: 2Gi }
    # Below other pods, but not below -10: Cluster Autoscaler adds no node for pods under that cutoff.
    priority: -1

expect:
  - { name: The sale does not wait for a node, by: 15m30s, workloads.checkout.ready: 8 }
  - { name: The spare is replaced, from: 20m, workloads.placeholder.ready: 4, nodeGroups.general.nodes: 3 }
