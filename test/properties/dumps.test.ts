import fc from "fast-check";
import { expect, test } from "vitest";
import { play } from "../support/play.js";
import { checkClusters } from "./random-cluster.js";

const POOL = { "eks.amazonaws.com/nodegroup": "main" };
const ALLOCATABLE = { cpu: "8", memory: "32Gi", pods: "110" };
const NODES = ["n1", "n2", "n3", "n4"];
const SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";

const apps = fc.array(
  fc.record({
    cpu: fc.constantFrom("100m", "250m", "600m"),
    hosts: fc.array(fc.constantFrom(...NODES), { minLength: 1, maxLength: 3 }),
    pinned: fc.constantFrom(false, false, false, true),
    maxUnavailable: fc.constantFrom(undefined, 0, 1),
    later: fc.nat(40),
  }),
  { minLength: 1, maxLength: 4 },
);

function podOf({ cpu, pinned }, name) {
  const metadata = { labels: { app: name }, annotations: pinned ? { [SAFE_TO_EVICT]: "false" } : {} };
  return { metadata, spec: { containers: [{ name, resources: { requests: { cpu } } }] } };
}

function dumped(app, name) {
  const { hosts, maxUnavailable } = app;
  const [template, selector] = [podOf(app, name), { matchLabels: { app: name } }];
  const ownedBy = (kind, owner) => [{ kind, name: owner, controller: true }];
  return [
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name },
      spec: { replicas: hosts.length, selector, template },
    },
    {
      apiVersion: "apps/v1",
      kind: "ReplicaSet",
      metadata: { name: `${name}-x`, ownerReferences: ownedBy("Deployment", name) },
      spec: { selector, template },
    },
    ...hosts.toSorted().map((nodeName, index) => ({
      apiVersion: "v1",
      kind: "Pod",
      metadata: {
        ...template.metadata,
        name: `${name}-${index + 1}`,
        ownerReferences: ownedBy("ReplicaSet", `${name}-x`),
      },
      spec: { ...template.spec, nodeName },
    })),
    ...(maxUnavailable === undefined
      ? []
      : [
          {
            apiVersion: "policy/v1",
            kind: "PodDisruptionBudget",
            metadata: { name },
            spec: { selector, maxUnavailable },
          },
        ]),
  ];
}

function inline(app, name) {
  const { hosts, maxUnavailable } = app;
  const { metadata, spec } = podOf(app, name);
  const placement = Object.fromEntries(
    hosts.toSorted().map((host) => [host, hosts.filter((each) => each === host).length]),
  );
  return {
    name,
    replicas: hosts.length,
    ...metadata,
    ...spec,
    placement,
    pdb: maxUnavailable === undefined ? undefined : { maxUnavailable },
  };
}

test("a dump runs as the same cluster written inline does", () =>
  checkClusters(
    40,
    async (drawn) => {
      const group = { name: "main", minSize: 1, maxSize: 20, pricePerHour: 1 };
      const events = drawn.map(({ later }, index) => ({ at: "30m", set: { [`workloads.a${index}.replicas`]: later } }));
      const nodes = NODES.map((name) => ({
        apiVersion: "v1",
        kind: "Node",
        metadata: { name, labels: POOL },
        status: { allocatable: ALLOCATABLE },
      }));
      const fromDump = await play({
        duration: "1h",
        events,
        nodeGroups: [group],
        manifests: [...nodes, ...drawn.flatMap((app, index) => dumped(app, `a${index}`))],
      });
      const written = await play({
        duration: "1h",
        events,
        nodeGroups: [{ ...group, allocatable: ALLOCATABLE, labels: POOL }],
        nodes: NODES.map((name) => ({ name, group: "main" })),
        workloads: drawn.map((app, index) => inline(app, `a${index}`)),
      });
      expect(fromDump.decisions).toEqual(written.decisions);
      expect(fromDump.summary).toEqual(written.summary);
    },
    apps,
  ));
