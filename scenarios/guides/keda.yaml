# The scenario of the guide "The cheapest KEDA settings with a p95 wait under two minutes", in docs/guides.md.
extends: ../queue-worker.yaml
name: A queue worker with a promise

expect:
  - { name: Orders wait under two minutes, summary.metrics.worker:orders.waitP95: { max: 2m } }
