/** Small Kubernetes objects for tests. */
export const CONTAINERS = [{ name: "app", image: "app", resources: { requests: { cpu: "500m" } } }];

export function object(apiVersion: string, kind: string, name: string, rest: object = {}, metadata: object = {}) {
  return { apiVersion, kind, metadata: { name, ...metadata }, ...rest };
}

export function workload(kind: string, name: string, spec: object = {}, metadata: object = {}) {
  const template = { metadata: { labels: { app: name } }, spec: { containers: CONTAINERS } };
  const apiVersion = { Job: "batch/v1", Rollout: "argoproj.io/v1alpha1" }[kind] ?? "apps/v1";
  return object(
    apiVersion,
    kind,
    name,
    { spec: { selector: { matchLabels: { app: name } }, template, ...spec } },
    metadata,
  );
}

export function hpa(version: string, target: string, spec: object = {}, metadata: object = {}) {
  const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: target };
  return object(
    `autoscaling/${version}`,
    "HorizontalPodAutoscaler",
    target,
    { spec: { scaleTargetRef, maxReplicas: 9, ...spec } },
    metadata,
  );
}

export function ownedBy(kind: string, name: string) {
  return { uid: "live", ownerReferences: [{ kind, name, controller: true }] };
}

export function pod(
  name: string,
  nodeName: string | undefined,
  metadata: object = {},
  spec: object = {},
  phase = "Running",
) {
  return object(
    "v1",
    "Pod",
    name,
    { spec: { nodeName, containers: CONTAINERS, ...spec }, status: { phase } },
    metadata,
  );
}

export function node(name: string, labels: object = {}, spec: object = {}) {
  const status = {
    allocatable: { cpu: "1930m", memory: "7Gi", pods: "29" },
    capacity: { cpu: "2", memory: "8Gi", pods: "29" },
  };
  return object("v1", "Node", name, { spec, status }, { labels, creationTimestamp: "2026-03-17T12:00:00Z" });
}
