# GitHub Actions runners on nodes of their own. How long does a job wait when a node has to boot first?
#   simulate scenarios/ci-runners.yaml
#   simulate compare scenarios/ci-runners.yaml --set runners.builds.scaleSet.minRunners=8
name: A morning of builds
duration: 2h

nodeGroups:
  - name: ci
    minSize: 1
    maxSize: 8
    allocatable: { cpu: 8, memory: 32Gi }
    provisionTime: 75s
    pricePerHour: 0.384

runners:
  - name: builds
    repository: example/shop
    requests: { cpu: 2, memory: 6Gi }
    startupTime: 25s # from having a node until GitHub can give it a job
    # Without this, a runner's pod keeps its node from ever being drained. With it, a drain can end a job.
    # annotations: { cluster-autoscaler.kubernetes.io/safe-to-evict: "true" }
    scaleSet: { minRunners: 2, maxRunners: 24 }

jobs:
  # Pull requests arrive at random; the seed makes every run the same.
  - { perHour: { 0s: 8, 90m: 0 }, duration: { median: 6m, p95: 12m } }
  # A release starts twelve jobs at once.
  - { at: 30m, count: 12, duration: 15m }

expect:
  - { name: Nobody waits long, summary.runners.builds.waitP95: { max: 3m } }
  - { name: No job is killed, summary.runners.builds.jobsLost: 0 }
