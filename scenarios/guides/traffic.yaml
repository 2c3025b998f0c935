# Worked through in docs/guides.md: what has to change before a sale triples the traffic?
name: Surviving three times the traffic
duration: 1h30m
measureFrom: 10m # until then, the nodes catch up with the first pods
series:
  # Requests a second. `--set series.rps.scale=3` triples them.
  rps: { ramp: { 0s: 400, 15m: 400, 20m: 1600, 50m: 1600, 60m: 400 } }
nodeGroups:
  - { name: general, instanceType: m6i.xlarge, minSize: 2, maxSize: 12, provisionTime: 90s }
workloads:
  - name: web
    requests: { cpu: 500m, memory: 512Mi }
    limits: { cpu: 500m } # demand above this on a pod goes unmet
    startupTime: 30s
    hpa:
      minReplicas: 4
      maxReplicas: 30
      metrics:
        - type: Resource
          resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } }
metrics:
  - { workload: web, name: cpu, total: { use: rps, scale: 0.005 } } # 5 ms of cpu a request
expect:
  - name: No overload for over a minute
    workloads.web.unmetFraction: 0
    except: { longest: 1m }
