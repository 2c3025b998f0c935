import { play } from "./play.js";

export const ZONE = "topology.kubernetes.io/zone";
export const HOSTNAME = "kubernetes.io/hostname";
export const SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";

/** A group of 4-core, 16 GiB nodes, which register after 60 s and are ready 30 s later. */
export const group = (name, more = {}) => ({ name, maxSize: 10, allocatable: { cpu: 4, memory: "16Gi" }, ...more });

/** A 4-core, 16 GiB node of no group. */
export const node = (name, more = {}) => ({ name, allocatable: { cpu: 4, memory: "16Gi" }, ...more });

export const workload = (name, cpu, more = {}) => ({ name, requests: { cpu }, ...more });

/** A workload whose pods start on the given nodes. */
export const placed = (name, cpu, placement, more = {}) =>
  workload(name, cpu, { placement, replicas: Object.values<number>(placement).reduce((a, b) => a + b), ...more });

export const selecting = (app) => ({ matchLabels: { app } });

export const spreadOver = (topologyKey, app, more = {}) => ({
  topologySpreadConstraints: [
    { maxSkew: 1, topologyKey, whenUnsatisfiable: "DoNotSchedule", labelSelector: selecting(app), ...more },
  ],
});

export const required = (kind, app, topologyKey) => ({
  affinity: {
    [kind]: { requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector: selecting(app), topologyKey }] },
  },
});

/** A Deployment as a manifest, for the pod fields that a scenario's own entries lack. */
export const deployment = (name, replicas, spec) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name },
  spec: { replicas, selector: selecting(name), template: { metadata: { labels: { app: name } }, spec } },
});

/**
 * Node `g-1` is well used and has 1.5 cores free; `g-2` holds only `pod`, of 500m. Unless something
 * prevents it, `g-2` is unneeded from 0s, tainted at 610s, and drained at 615s.
 */
export function playDrain(pod = {}, more = {}, options = {}) {
  const workloads = [placed("base", "2500m", { "g-1": 1 }), placed("pod", "500m", { "g-2": 1 }, pod)];
  return play({ duration: "15m", nodeGroups: [group("g", { size: 2 })], workloads, ...more }, options);
}

/** The times, in seconds, of the decisions that give a reason. */
export const timesOf = (run, reason) => run.decided(reason).map(({ atMs }) => atMs / 1000);
