# https://github.com/kubernetes/kubernetes/issues/110278
# `hpaController.scaleToZero` (false), the HPAScaleToZero feature gate. It allows minReplicas 0 beside an Object or External metric.
name: Raising minReplicas does not wake a workload at zero
description: |
  An HPA with minReplicas 0 takes an idle consumer to zero. The minimum is then set to 1, and nothing happens, even when work arrives.
  Zero replicas under a minimum above zero is read as "switched off by hand".
duration: 30m
hpaController: { scaleToZero: true }
workloads:
  - name: consumer
    replicas: 2
    requests: { cpu: 250m }
    hpa:
      minReplicas: 0
      maxReplicas: 10
      metrics:
        - type: External
          external: { metric: { name: waiting }, target: { type: AverageValue, averageValue: 10 } }
metrics:
  - { name: waiting, value: { 0s: 20, 2m: 0, 20m: 50 } }
events:
  - { at: 15m, set: { workloads.consumer.hpa.minReplicas: 1 } }
expect:
  # The thread's second step, after the 5m window.
  - { to: 6m, workloads.consumer.replicas: 2 }
  - { from: 8m, to: 14m, workloads.consumer.replicas: 0, workloads.consumer.scalingActive: ValidMetricFound }
  # Its third step: no pod, and ScalingActive turns false.
  - { from: 16m, workloads.consumer.replicas: 0, workloads.consumer.scalingActive: ScalingDisabled }
