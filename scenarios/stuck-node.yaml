# Why won't this node go away? Three nodes are nearly empty, and only one of them is removed.
#   simulate scenarios/stuck-node.yaml
#   simulate explain scenarios/stuck-node.yaml nodes.general-2
#   simulate scenarios/stuck-node.yaml --set workloads.redis.pdb.minAvailable=0
name: The node that would not leave
duration: 2h

nodeGroups:
  - name: general
    minSize: 1
    maxSize: 6
    size: 4 # named general-1 to general-4
    allocatable: { cpu: 4, memory: 16Gi }
    pricePerHour: 0.192

workloads:
  - { name: api, replicas: 3, requests: { cpu: 800m, memory: 1Gi }, placement: { general-1: 3 } }

  # One replica, and a budget that needs one available: no eviction is ever allowed.
  - name: redis
    requests: { cpu: 250m, memory: 1Gi }
    pdb: { minAvailable: 1 }
    placement: { general-2: 1 }

  # An annotation that somebody added during an outage.
  - name: reports
    requests: { cpu: 200m, memory: 512Mi }
    annotations: { cluster-autoscaler.kubernetes.io/safe-to-evict: "false" }
    placement: { general-3: 1 }

  # Nothing holds this one, so its node is drained after ten minutes.
  - { name: docs, requests: { cpu: 100m, memory: 128Mi }, placement: { general-4: 1 } }

expect:
  - { at: 2h, nodes.general-2.blockingReason: NotEnoughPdb }
  - { at: 2h, nodes.general-3.blockingReason: NotSafeToEvictAnnotation }
  - { by: 12m, nodes.general-4.status: absent }
