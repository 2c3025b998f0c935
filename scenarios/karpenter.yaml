# Karpenter buys one large node for a rush. Afterwards a report that may not be disrupted keeps it, until that has finished
# and the pods fit on a smaller node.
#
#   simulate explain scenarios/karpenter.yaml nodes.general-2 --at 45m
duration: 2h

nodePools:
  - name: general
    template:
      spec:
        requirements:
          - { key: karpenter.sh/capacity-type, operator: In, values: [on-demand] }
          - { key: kubernetes.io/arch, operator: In, values: [amd64] }
          - { key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m, r] }
          - { key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["4"] }
    limits: { cpu: 100 }
    disruption: { consolidateAfter: 5m }

nodes:
  - { name: general-1, pool: general, instanceType: c6a.xlarge }

workloads:
  - { name: log-agent, kind: DaemonSet, requests: { cpu: 100m, memory: 200Mi } }
  - name: web
    replicas: { 0s: 3, 10m: 16, 30m: 3 }
    requests: { cpu: 1, memory: 1Gi }
    startupTime: 20s
    pdb: { maxUnavailable: 1 }
  - name: report
    kind: CronJob
    schedule: "12 0 * * *"
    runTime: 80m
    requests: { cpu: 1, memory: 2Gi }
    annotations: { karpenter.sh/do-not-disrupt: "true" }

expect:
  - { at: 12m, nodes.general-2.instanceType: c6a.4xlarge }
  - { at: 45m, nodes.general-2.unremovable: PodDoNotDisrupt }
  - { at: 2h, nodePools.general.mix: "c6a.xlarge/on-demand:1", workloads.report.succeeded: 1 }
