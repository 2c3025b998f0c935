# An HPA follows the load, and Cluster Autoscaler follows the HPA.
#   simulate scenarios/lunch-rush.yaml
#   simulate scenarios/lunch-rush.yaml --set workloads.web.hpa.maxReplicas=8
name: Lunch rush
duration: 1h

nodeGroups:
  - name: general
    minSize: 2
    maxSize: 10
    allocatable: { cpu: 4, memory: 16Gi }
    provisionTime: 90s # from asking the cloud until the node registers
    pricePerHour: 0.192

workloads:
  - name: web
    replicas: 4
    requests: { cpu: 1, memory: 1Gi }
    startupTime: 20s # from having a node until the pod is ready
    hpa: # an autoscaling/v2 spec, as in your manifest
      minReplicas: 4
      maxReplicas: 30
      metrics:
        - type: Resource
          resource: { name: cpu, target: { type: Utilization, averageUtilization: 60 } }

metrics:
  # The cores that all pods need together. The ready pods share them, so scaling changes what the HPA sees.
  - workload: web
    name: cpu
    total: { 0s: 2, 5m: 4.5, 10m: 9, 25m: 2 }

expect:
  - { name: Keeps up with the rush, from: 15m, to: 24m, workloads.web.ready: { min: 14 } }
  - { name: Gives the nodes back, at: 1h, nodeGroups.general.nodes: 2 }
