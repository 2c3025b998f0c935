# Worked through in docs/guides.md: how few spare runners keep the wait under a minute?
name: The cheapest runners with a p95 wait under 60 s
duration: 4h
nodeGroups:
  - { name: ci, instanceType: m6i.2xlarge, minSize: 0, maxSize: 30, provisionTime: 90s }
runners:
  - name: builders
    requests: { cpu: 1800m, memory: 6Gi }
    startupTime: 20s
    scaleSet: { minRunners: 8, maxRunners: 80 } # minRunners are idle spares, on top of the busy ones
jobs:
  # Random arrivals: each seed is another morning.
  - perHour: { ramp: { 0s: 20, 1h: 90, 3h: 90, 4h: 20 } }
    duration: { median: 6m, p95: 20m }
expect:
  - summary.runners.builders.waitP95: { max: 60s }
