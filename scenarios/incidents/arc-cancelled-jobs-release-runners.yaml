# https://github.com/actions/actions-runner-controller/issues/2466
# https://github.com/actions/actions-runner-controller/issues/2623
# `jobs[].cancelAfter`, from a job's arrival until it is cancelled, queued or running. It is then neither lost nor unfinished.
# The stall that 2623 reports has no settled cause and is not asserted.
name: A cancelled run gives back its reservations
description: |
  A push starts three jobs, and the next push cancels them before their runners are up.
  Each cancellation reaches the webhook as a completed job and releases a reservation, long before it would expire.
duration: 20m
runners:
  - name: builders
    repository: acme/website
    startupTime: 2m
    autoscaler:
      minReplicas: 0
      maxReplicas: 10
      scaleDownDelaySecondsAfterScaleOut: 60
      scaleUpTriggers: [{ githubEvent: { workflowJob: {} }, duration: 30m }]
jobs:
  - { at: 1m, count: 3, duration: 10m, cancelAfter: 30s }
expect:
  - { at: 1m20s, runners.builders.queued: 3, runners.builders.desired: 3 }
  - { from: 1m30s, runners.builders.queued: 0, runners.builders.busy: 0 }
  # A maintainer in 2466, and horizontal_runner_autoscaler_webhook.go: a cancelled job counts -1. Then the 60s delay and a 1m pass.
  - { from: 4m, runners.builders.desired: 0 }
  - { summary.runners.builders.jobsLost: 0, summary.runners.builders.jobsUnfinished: 0 }
