# https://github.com/actions/actions-runner-controller/issues/3629
# https://github.com/actions/actions-runner-controller/pull/4305
# Asserts the fixed behaviour; before 4305 the refused runner failed for good and kept its place.
name: A quota lets one runner exist at a time
description: |
  Two jobs want two runners, and the node has room, but the namespace's quota holds only one.
  The second pod is refused, not left pending, and is tried again until the first runner has gone.
duration: 20m
manifests:
  - apiVersion: v1
    kind: ResourceQuota
    metadata: { name: allowance, namespace: ci }
    spec: { hard: { requests.cpu: "6" } }
nodeGroups:
  - { name: pool, minSize: 1, maxSize: 3, allocatable: { cpu: 16, memory: 64Gi } }
runners:
  - name: builders
    namespace: ci
    organization: acme
    requests: { cpu: 4, memory: 4Gi }
    startupTime: 10s
    scaleSet: { minRunners: 0, maxRunners: 10 }
jobs:
  - { at: 1m, count: 2, duration: 5m }
expect:
  # Arithmetic: 2 × 4 cores is over 6. A pod that admission refuses never exists.
  - { runners.ci/builders.online: { max: 1 }, cluster.pendingPods: 0 }
  - { at: 3m, runners.ci/builders.desired: 2, runners.ci/builders.queued: 1 }
  # ephemeralrunner_controller.go tries again each 30s: 10s + 5m + at most 30s + 10s.
  - { summary.runners.ci/builders.waitMax: { min: 5m20s, max: 5m50s } }
  - { summary.runners.ci/builders.jobsUnfinished: 0, summary.runners.ci/builders.jobsLost: 0 }
