# https://github.com/actions/actions-runner-controller/issues/4493
# The budget selects a label that ARC itself puts on every runner pod (resourcebuilder.go).
# The thread shows the failed status but calls it no protection. In the disruption controller a failed sync sets
# disruptionsAllowed to 0, so every eviction is refused; that is what is asserted.
name: A maxUnavailable budget over runners allows no eviction
description: |
  The budget seems to allow one eviction at a time. But a runner pod's owner has no scale subresource,
  so the expected count cannot be worked out, and the underused nodes can never be drained.
duration: 40m
manifests:
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: runners }
    spec: { maxUnavailable: 1, selector: { matchLabels: { actions.github.com/scale-set-name: builders } } }
  - apiVersion: actions.github.com/v1alpha1
    kind: AutoscalingRunnerSet
    metadata: { name: builders }
    spec:
      githubConfigUrl: https://github.com/acme
      githubConfigSecret: github-app
      minRunners: 2
      maxRunners: 5
      template:
        metadata: { annotations: { cluster-autoscaler.kubernetes.io/safe-to-evict: "true" } }
        spec:
          containers:
            - { name: runner, image: "runner:1", resources: { requests: { cpu: 1, memory: 2Gi } } }
nodeGroups:
  - { name: ci, minSize: 1, maxSize: 5, size: 2, allocatable: { cpu: 8, memory: 32Gi } }
runners:
  - { name: builders, placement: { ci-1: 1, ci-2: 1 } }
expect:
  # The thread's SyncFailed status, and failSafe in disruption.go.
  - { nodeGroups.ci.nodes: 2 }
  - { summary.evictions: 0 }
