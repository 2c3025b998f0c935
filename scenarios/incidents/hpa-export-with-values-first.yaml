# https://github.com/prometheus/cloudwatch_exporter/issues/200
# Grafana's data points, as the thread shows them, are pairs of a value and then a Unix time in milliseconds.
name: An export that gives each value before its time
description: |
  The second column is a minute apart and can only be a time; the first goes up and down and can only be the value.
workloads:
  - name: worker
    replicas: 3
    requests: { cpu: 250m }
    hpa:
      minReplicas: 1
      maxReplicas: 20
      metrics:
        - type: External
          external: { metric: { name: backlog }, target: { type: AverageValue, averageValue: 10 } }
metrics:
  - { name: backlog, value: { file: hpa-export-with-values-first.json } }
duration: 3m
expect:
  # The file's own rows. Arithmetic: 90 ÷ 10.
  - { at: 30s, metrics.backlog.value: 30 }
  - { at: 1m30s, metrics.backlog.value: 90 }
  - { summary.workloads.worker.peakReplicas: 9 }
