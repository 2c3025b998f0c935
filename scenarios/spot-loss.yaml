# The cloud takes back every spot node and has no more to give. How long until on-demand nodes carry the load?
#   simulate scenarios/spot-loss.yaml
#   simulate scenarios/spot-loss.yaml --set nodeGroups.on-demand.provisionTime=5m
name: Spot capacity runs out
duration: 45m

clusterAutoscaler:
  expander: least-waste

nodeGroups:
  - { name: spot, maxSize: 10, size: 3, allocatable: { cpu: 4, memory: 16Gi }, pricePerHour: 0.07 }
  - { name: on-demand, minSize: 1, maxSize: 10, allocatable: { cpu: 4, memory: 16Gi }, pricePerHour: 0.192 }

workloads:
  - name: api
    replicas: 12
    requests: { cpu: 1, memory: 2Gi }
    limits: { cpu: 1500m } # the most that one pod can serve
    startupTime: 30s

metrics:
  - { workload: api, name: cpu, total: 7 }

events:
  - { at: 10m, provisioningFailure: { group: spot, mode: stockout } }
  - { at: 10m, nodeLoss: { group: spot } }

expect:
  - { name: The loss is felt, at: 10m, workloads.api.ready: 3 }
  - { name: Back to full strength, from: 16m, workloads.api.ready: 12 }
  - { name: Short of capacity only briefly, summary.workloads.api.secondsUnmet: { max: 5m } }
