import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, runCli } from "../support/cli.js";

const web = { name: "web", replicas: 6, requests: { cpu: 1 }, nodeSelector: { tier: "front" } };
const group = {
  name: "general",
  instanceType: "m5.xlarge",
  size: 2,
  minSize: 1,
  maxSize: 5,
  labels: { tier: "front" },
  zones: ["eu-west-1a", "eu-west-1b"],
};

async function migrated(scenario, ...flags) {
  const cwd = folderWith({ "old.yaml": { duration: "1h", nodeGroups: [group], workloads: [web], ...scenario } });
  const { stdout: text, stderr, status } = await runCli(["migrate", "old.yaml", ...flags], { cwd });
  if (status !== 0) return { stderr, status };
  writeFileSync(join(cwd, "new.yaml"), text);
  const run = await runCli(["run", "new.yaml", "-o", "json"], { cwd });
  expect(run.stderr).not.toMatch(/^new.yaml/m);
  return { text, ...JSON.parse(run.stdout) };
}

test("full nodes cost the same in a pool as in their group", async () => {
  const { summary, decisions } = await migrated({});
  expect(summary.nodeGroups).toEqual({});
  expect(summary.nodePools.general).toMatchObject({ nodeHours: 2, nodesAdded: 0, evictions: 0 });
  expect(summary.cost).toBeCloseTo(2 * 0.192, 9);
  expect(decisions.filter(({ reason }) => reason === "DriftDetected")).toEqual([]);
});

test("the choice of type saves, and spot saves more", async () => {
  const [any, spot] = [await migrated({}, "--any-type"), await migrated({}, "--any-type", "--spot")];
  expect(any.summary.cost).toBeLessThan(2 * 0.192);
  expect(spot.summary.cost).toBeLessThan(any.summary.cost);
  expect(any.summary.nodePools.general.drifted).toBe(0);
});

test("a group's own machine and price become a type, and its maxSize a limit", async () => {
  const own = {
    name: "general",
    allocatable: { cpu: 2, memory: "8Gi" },
    pricePerHour: 1,
    size: 1,
    maxSize: 2,
    labels: { tier: "front" },
  };
  const { summary, findings } = await migrated({ nodeGroups: [own] });
  expect(summary.nodePools.general.peakNodes).toBe(2);
  expect(findings[0].kind).toBe("PinnedAtPoolLimit");
  expect(await migrated({ nodeGroups: [own] }, "--spot")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("built-in catalogue"),
  });
});

test("a dump's nodes move to the pool", async () => {
  const labels = {
    "eks.amazonaws.com/nodegroup": "ng",
    "node.kubernetes.io/instance-type": "m5.2xlarge",
    "topology.kubernetes.io/zone": "us-west-2a",
    tier: "front",
  };
  const dumped = {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name: "ip-1", labels },
    status: { allocatable: { cpu: "7910m", memory: "30Gi", pods: "58" } },
  };
  const { summary } = await migrated({ nodeGroups: undefined, manifests: [dumped] });
  expect(summary.nodeGroups).toEqual({});
  expect(summary.nodePools.ng).toMatchObject({ nodeHours: 1, drifted: 0 });
});

test("it says which pods lose their protection, and carries events over", async () => {
  const workloads = [
    { ...web, annotations: { "cluster-autoscaler.kubernetes.io/safe-to-evict": "false" } },
    { name: "cache", replicas: 1, requests: { cpu: "1m" }, volumes: [{ name: "tmp", emptyDir: {} }] },
  ];
  const events = [
    { at: "10m", nodeLoss: { group: "general", count: 1 } },
    { at: "20m", set: { "nodeGroups.general.maxSize": 9 } },
  ];
  const { text, decisions } = await migrated({
    workloads,
    events,
    expect: [{ at: "1m", "nodeGroups.general.nodes": 2 }],
  });
  const notes = text.replaceAll("\n# ", " ");
  expect(notes).toMatch(/safe-to-evict: false, and Karpenter would evict them: web\./);
  expect(notes).toMatch(/with local storage, and Karpenter would evict them: cache\./);
  expect(decisions.filter(({ reason }) => reason === "NodeLost")).toHaveLength(1);
});
