# https://github.com/kubernetes/autoscaler/issues/1431
# https://github.com/kubernetes/autoscaler/issues/6000
# The claim and its volume are ordinary objects.
name: A disk in a zone without nodes strands its pod
description: |
  One group spans three zones and has nodes in two. A pod's disk is in the third, so the pod waits and the group stays as it is.
  The autoscaler judges the group by a copy of a node that it has, and the disk cannot be attached there either.
duration: 30m
manifests:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: { name: disk-17 }
    spec:
      capacity: { storage: 20Gi }
      accessModes: [ReadWriteOnce]
      csi: { driver: ebs.csi.aws.com, volumeHandle: vol-17 }
      claimRef: { namespace: default, name: archive-data }
      nodeAffinity:
        required:
          nodeSelectorTerms:
            - matchExpressions: [{ key: topology.kubernetes.io/zone, operator: In, values: [zone-c] }]
    status: { phase: Bound }
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: { name: archive-data, annotations: { pv.kubernetes.io/bind-completed: "yes" } }
    spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 20Gi } }, volumeName: disk-17 }
    status: { phase: Bound }
nodeGroups:
  - { name: pool, minSize: 2, maxSize: 6, zones: [zone-a, zone-b, zone-c], allocatable: { cpu: 4, memory: 16Gi } }
nodes:
  - { name: pool-1, group: pool, labels: { topology.kubernetes.io/zone: zone-a } }
  - { name: pool-2, group: pool, labels: { topology.kubernetes.io/zone: zone-b } }
workloads:
  - name: archive
    requests: { cpu: 500m, memory: 1Gi }
    volumes: [{ name: data, persistentVolumeClaim: { claimName: archive-data } }]
events:
  - { at: 20m, set: { nodeGroups.pool.minSize: 3 } }
clusterAutoscaler: { enforce-node-group-min-size: true }
expect:
  # Both threads: pending with room to spare, and no scale-up.
  - { to: 19m, workloads.archive.pending: 1, nodeGroups.pool.target: 2 }
  # Both threads: a node added by hand came up in the missing zone, and the pod started.
  - { from: 23m, workloads.archive.ready: 1, nodes.pool-3.pods: 1 }
