// The objects of a made-up cluster, each as full as an API server returns it.
const CREATED = "2026-03-10T08:00:00Z";
const NODES_PER_GROUP = 100;
const PODS_PER_NODE = 30;
const REPLICAS = 29;

const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const hex = (number, length) => number.toString(16).padStart(length, "0");
const nodeName = (index) => `ip-10-0-${index >> 8}-${index & 255}.ec2.internal`;
const condition = (type, status = "True") => ({ lastProbeTime: null, lastTransitionTime: CREATED, status, type });

function metadata(name, namespace, serial, more) {
  const uid = `${hex(serial, 8)}-5f1c-4b7e-9a63-${hex(serial * 7919, 12)}`;
  return { creationTimestamp: CREATED, name, namespace, resourceVersion: String(1e6 + serial), uid, ...more };
}

function ownedBy(kind, name) {
  return [{ apiVersion: "apps/v1", blockOwnerDeletion: true, controller: true, kind, name }];
}

function node(index) {
  const labels = {
    "eks.amazonaws.com/nodegroup": `group-${Math.floor(index / NODES_PER_GROUP)}`,
    "kubernetes.io/arch": "amd64",
    "kubernetes.io/hostname": nodeName(index),
    "kubernetes.io/os": "linux",
    "node.kubernetes.io/instance-type": "m5.4xlarge",
    "topology.kubernetes.io/zone": `us-east-1${"abc"[index % 3]}`,
  };
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: metadata(nodeName(index), undefined, index, { labels }),
    spec: { providerID: `aws:///us-east-1a/i-${hex(index, 17)}` },
    status: {
      allocatable: { cpu: "15890m", memory: "61818560Ki", pods: "234" },
      capacity: { cpu: "16", memory: "64817856Ki", pods: "234" },
      conditions: [condition("MemoryPressure", "False"), condition("DiskPressure", "False"), condition("Ready")],
      images: numbered(30, (image) => ({ names: [`example.com/app@sha256:${hex(image, 64)}`], sizeBytes: 1e8 })),
    },
  };
}

function podSpec(app, token) {
  const probe = { failureThreshold: 3, httpGet: { path: "/healthz", port: 8080, scheme: "HTTP" }, periodSeconds: 10 };
  const container = (name, cpu, variables) => ({
    env: numbered(variables, (index) => ({ name: `SETTING_${index}`, value: `http://${app}-${index}.example.com` })),
    image: `example.com/${name}:1.4.2`,
    imagePullPolicy: "IfNotPresent",
    name,
    ports: [{ containerPort: 8080, name: "http", protocol: "TCP" }],
    readinessProbe: probe,
    resources: { limits: { memory: "1Gi" }, requests: { cpu, memory: "512Mi" } },
    terminationMessagePath: "/dev/termination-log",
    volumeMounts: [{ mountPath: "/var/run/secrets/kubernetes.io/serviceaccount", name: token, readOnly: true }],
  });
  const toleration = (key) => ({ effect: "NoExecute", key, operator: "Exists", tolerationSeconds: 300 });
  return {
    containers: [container(app, "300m", 6), container("proxy", "50m", 1)],
    dnsPolicy: "ClusterFirst",
    priority: 0,
    restartPolicy: "Always",
    schedulerName: "default-scheduler",
    terminationGracePeriodSeconds: 30,
    tolerations: [toleration("node.kubernetes.io/not-ready"), toleration("node.kubernetes.io/unreachable")],
    volumes: [{ name: token, projected: { defaultMode: 420, sources: [{ serviceAccountToken: { path: "token" } }] } }],
  };
}

function pod({ app, namespace, labels, owner }, serial, nodeIndex) {
  const status = (name) => ({
    containerID: `containerd://${hex(serial, 64)}`,
    imageID: `example.com/${name}@sha256:${hex(7, 64)}`,
    name,
    ready: true,
    restartCount: 0,
    state: { running: { startedAt: CREATED } },
  });
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: metadata(`${owner[0].name}-${hex(serial, 5)}`, namespace, serial, {
      annotations: { "prometheus.io/scrape": "true", "example.com/pod-address": `10.1.${serial >> 8}.${serial & 255}` },
      labels,
      ownerReferences: owner,
    }),
    spec: { ...podSpec(app, `kube-api-access-${hex(serial, 5)}`), nodeName: nodeName(nodeIndex) },
    status: {
      conditions: ["Initialized", "Ready", "ContainersReady", "PodScheduled"].map((type) => condition(type)),
      containerStatuses: [status(app), status("proxy")],
      phase: "Running",
      startTime: CREATED,
    },
  };
}

function controller(kind, name, { app, namespace, labels }, more) {
  const template = { metadata: { labels }, spec: podSpec(app, "token") };
  const spec = { replicas: kind === "DaemonSet" ? undefined : REPLICAS, selector: { matchLabels: labels }, template };
  return { apiVersion: "apps/v1", kind, metadata: metadata(name, namespace, 0, more), spec };
}

function service(index) {
  const app = `app-${index}`;
  const labels = { app, "pod-template-hash": "5d8f7c6b9" };
  return { app, namespace: `team-${index % 20}`, labels, owner: ownedBy("ReplicaSet", `${app}-5d8f7c6b9`) };
}

/** Each node has a DaemonSet's pod and 29 of as many Deployments, of which there is one for each node. */
export function* clusterObjects(nodeCount) {
  const agent = {
    app: "agent",
    namespace: "kube-system",
    labels: { app: "agent" },
    owner: ownedBy("DaemonSet", "agent"),
  };
  for (let index = 0; index < nodeCount; index++) yield node(index);
  for (let serial = 0; serial < nodeCount * PODS_PER_NODE; serial++) {
    const [index, replica] = [Math.floor(serial / PODS_PER_NODE), serial % PODS_PER_NODE];
    yield pod(replica === REPLICAS ? agent : service(index), serial, (index + replica) % nodeCount);
  }
  for (const spec of numbered(nodeCount, service)) {
    yield controller("Deployment", spec.app, { ...spec, labels: { app: spec.app } });
    yield controller("ReplicaSet", spec.owner[0].name, spec, { ownerReferences: ownedBy("Deployment", spec.app) });
  }
  yield controller("DaemonSet", agent.app, agent);
}
