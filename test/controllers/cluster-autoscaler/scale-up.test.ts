// Scale-up rules that no recording covers.
import { describe, expect, test } from "vitest";
import { group, node, placed, timesOf, workload, ZONE } from "../../support/cluster.js";
import { play } from "../../support/play.js";

const targets = (run, time, ...names) => names.map((name) => run.at(time, `nodeGroups.${name}.target`));
const gpuGroup = (more = {}) => group("g", { allocatable: { cpu: 4, memory: "16Gi", "nvidia.com/gpu": 2 }, ...more });

test("a decision names the pods, each option with its score, and each group that was refused", async () => {
  const run = await play({
    duration: "10s",
    nodeGroups: [
      group("tiny", { allocatable: { cpu: 1, memory: "4Gi" } }),
      group("full", { maxSize: 0 }),
      group("snug"),
      group("roomy", { allocatable: { cpu: 8, memory: "16Gi" } }),
    ],
    nodes: [node("control", { taints: [{ key: "control", effect: "NoSchedule" }] })],
    workloads: [{ name: "web", requests: { cpu: 2, memory: "4Gi" } }],
  });
  expect(run.decided("ScaledUpGroup")[0].details).toEqual({
    pods: [{ subject: "workloads.web", pods: 1 }],
    unschedulable: 1,
    refusals: [{ reason: "node(s) had untolerated taint {control: }", nodes: 1 }],
    options: [
      { group: "snug", nodes: 1, pods: 1, scores: { "least-waste": 0.5 + 0.75 } },
      { group: "roomy", nodes: 1, pods: 1, scores: { "least-waste": 0.75 + 0.75 } },
    ],
    refused: [
      { group: "tiny", cause: "no-fit", reasons: ["Insufficient cpu"] },
      { group: "full", cause: "max-size", maxSize: 0 },
    ],
    chosen: "snug",
    decidedBy: "least-waste",
    limitedBy: null,
    balancedOver: [],
    nodes: ["snug-1"],
  });
});

test("a reason that repeats is given once, and again after the wait has ended", async () => {
  const replicas = { "0s": 1, "2m": 0, "4m": 1 };
  const run = await play({ duration: "6m", nodeGroups: [group("g")], workloads: [workload("huge", 9, { replicas })] });
  expect(timesOf(run, "ScaleUpNoOptionsAvailable")).toEqual([10, 250]);
  expect(timesOf(run, "Unschedulable")).toEqual([0, 240]);
});

describe("expanders", () => {
  const priced = [group("cheap", { pricePerHour: 0.1 }), group("dear", { pricePerHour: 0.3 })];

  test("price weighs a node's price against its pods' worth and its size", async () => {
    const run = await play({
      duration: "10s",
      clusterAutoscaler: { expander: "price" },
      nodeGroups: priced,
      workloads: [workload("web", 2)],
    });
    const stabilizer = 0.5 * 0.033174 + (500 / 1024) * 0.004446;
    // An empty cluster prefers 1 core, so a single 4-core node is 4 times unfit.
    const score = (4 * (0.1 + stabilizer)) / (2 * 0.033174 + stabilizer);
    const { chosen, options } = run.decided("ScaledUpGroup")[0].details;
    expect(chosen).toBe("cheap");
    expect(options[0].scores.price).toBeCloseTo(score, 12);
  });

  test("price drops a group that has none, with a warning", async () => {
    const nodeGroups = [group("unknown"), priced[1]];
    const run = await play({
      duration: "10s",
      clusterAutoscaler: { expander: "price" },
      nodeGroups,
      workloads: [workload("web", 2)],
    });
    expect(targets(run, 10, "unknown", "dear")).toEqual([0, 1]);
    expect(run.warnings).toMatchObject([{ path: "nodeGroups.unknown" }]);
  });

  test("random picks each group under some seed", async () => {
    const chosen = new Set();
    for (let seed = 0; seed < 12; seed++) {
      const run = await play({
        duration: "10s",
        seed,
        clusterAutoscaler: { expander: "random" },
        nodeGroups: priced,
        workloads: [workload("web", 2)],
      });
      chosen.add(run.decided("ScaledUpGroup")[0].details.chosen);
    }
    expect(chosen).toEqual(new Set(["cheap", "dear"]));
  });
});

describe("balancing", () => {
  const balance = (nodeGroups, flags = {}, more = {}) =>
    play({
      duration: "10s",
      clusterAutoscaler: { "balance-similar-node-groups": true, ...flags },
      nodeGroups,
      workloads: [workload("web", 3, { replicas: 4 })],
      ...more,
    });
  const split = async (...args) => targets(await balance(...args), 10, "a", "b").sort();
  const teams = [group("a", { labels: { team: "x", size: "m" } }), group("b", { labels: { team: "y", size: "m" } })];

  test("a label that differs prevents it, unless it is ignored or others decide", async () => {
    expect(await split(teams)).toEqual([0, 4]);
    expect(await split(teams, { "balancing-ignore-label": "team" })).toEqual([2, 2]);
    expect(await split(teams, { "balancing-label": "size" })).toEqual([2, 2]);
    expect(await split(teams, { "balancing-label": "team" })).toEqual([0, 4]);
  });

  test.each([
    [9850, [2, 2]],
    [9849, [0, 4]],
  ])("memory of %i against 10000 gives %j", async (memory, sizes) => {
    const sized = (name, megabytes) => group(name, { allocatable: { cpu: 4, memory: `${megabytes}M` } });
    expect(await split([sized("a", 10_000), sized("b", memory)])).toEqual(sizes);
  });

  test.each([
    [false, 0],
    [true, 2],
  ])("with parallel-scale-up %s, a rejected call leaves the next group %i nodes", async (parallel, nodes) => {
    const nodeGroups = [group("a"), group("b", { size: 1, minSize: 1 })];
    const events = [{ at: 0, provisioningFailure: { group: "a", mode: "rejected" } }];
    const workloads = [workload("web", 3, { replicas: 6 })];
    const run = await balance(nodeGroups, { "parallel-scale-up": parallel }, { events, workloads });
    expect(run.at(10, "nodeGroups.b.target")).toBe(1 + nodes);
  });
});

describe("templates", () => {
  const wantsSsd = workload("db", 3, { nodeSelector: { disk: "ssd" }, replicas: { "0s": 0, "15m": 1 } });
  const undeclared = (size) => group("g", { size, labels: { disk: "ssd" }, template: { labels: {} } });

  test("a group at zero is judged by what it declares", async () => {
    const run = await play({ duration: "16m", nodeGroups: [undeclared(0)], workloads: [wantsSsd] });
    expect(run.at("16m", "nodeGroups.g.target")).toBe(0);
  });

  test.each([
    ["87600h", 1],
    ["1m", 0],
  ])("a node that it once had is remembered for %s", async (expiry, target) => {
    const clusterAutoscaler = { "node-info-cache-expire-time": expiry };
    const run = await play({ duration: "16m", clusterAutoscaler, nodeGroups: [undeclared(1)], workloads: [wantsSsd] });
    expect(targets(run, "14m", "g")).toEqual([0]);
    expect(targets(run, "16m", "g")).toEqual([target]);
  });

  test("a startup taint makes a node count as starting, and is left off the template", async () => {
    const run = await play({
      duration: "5m",
      clusterAutoscaler: { "startup-taint": "cni" },
      nodeGroups: [group("g", { taints: [{ key: "cni", effect: "NoSchedule" }] })],
      workloads: [workload("web", 1)],
    });
    expect(["target", "ready", "notStarted"].map((field) => run.at("5m", `nodeGroups.g.${field}`))).toEqual([1, 0, 1]);
  });

  test("a status taint is left off the template, and the node counts as ready", async () => {
    const taints = [{ key: "status-taint.cluster-autoscaler.kubernetes.io/busy", effect: "NoSchedule" }];
    const nodes = [{ name: "a", group: "g", taints }];
    const run = await play({ duration: "10s", nodeGroups: [group("g")], nodes, workloads: [workload("web", 1)] });
    expect([run.at(0, "nodeGroups.g.ready"), run.at(10, "nodeGroups.g.target")]).toEqual([1, 2]);
  });

  test("a group's new nodes go to its emptiest zone", async () => {
    const pinned = (zone) => workload(zone, 3, { replicas: 2, nodeSelector: { [ZONE]: zone } });
    const workloads = [pinned("a"), pinned("b"), pinned("c")];
    const run = await play({
      duration: "10s",
      nodeGroups: [group("g", { size: 5, maxSize: 5, zones: ["a", "b", "c"] })],
      workloads,
    });
    expect(["a", "b", "c"].map((name) => run.at(0, `workloads.${name}.ready`))).toEqual([2, 2, 1]);
  });
});

describe("limits and pace", () => {
  test("gpu-total caps a scale-up", async () => {
    const run = await play({
      duration: "1m",
      clusterAutoscaler: { "gpu-total": "t4:0:5" },
      nodeGroups: [gpuGroup({ labels: { "k8s.amazonaws.com/accelerator": "t4" } })],
      workloads: [{ name: "train", replicas: 4, limits: { "nvidia.com/gpu": 2 } }],
    });
    expect(run.decided("ScaledUpGroup")).toMatchObject([{ to: 2, details: { limitedBy: "t4" } }]);
    expect(run.decided("ScaleUpNoOptionsAvailable")[0].details.refused).toEqual([
      { group: "g", cause: "resource-limit", resources: ["t4"] },
    ]);
  });

  test("without scale-up-from-zero an empty cluster stays empty", async () => {
    const run = await play({
      duration: "1m",
      clusterAutoscaler: { "scale-up-from-zero": false },
      nodeGroups: [group("g")],
      workloads: [workload("web", 1)],
    });
    expect(run.at("1m", "nodeGroups.g.target")).toBe(0);
    expect(timesOf(run, "NoReadyNodes")).toEqual([0]);
  });

  const arriving = (flags) =>
    play({
      duration: "1m",
      clusterAutoscaler: flags,
      nodeGroups: [group("a", { labels: { pool: "a" } }), group("b", { labels: { pool: "b" } })],
      workloads: ["a", "b"].map((pool) =>
        workload(pool, 1, { replicas: { "0s": 0, "19s": 1 }, nodeSelector: { pool } }),
      ),
    });

  test("frequent loops come at once for a new pod and after a scale-up", async () => {
    expect(timesOf(await arriving({}), "ScaledUpGroup")).toEqual([30, 40]);
    // The loop at 19s finds the pods too new, and the next is a whole interval later.
    expect(timesOf(await arriving({ "frequent-loops-enabled": true }), "ScaledUpGroup")).toEqual([29, 30]);
  });

  test("a bypassed scheduler lifts the wait for new pods", async () => {
    expect(timesOf(await arriving({ "bypassed-scheduler-names": "default-scheduler" }), "ScaledUpGroup")).toEqual([
      20, 30,
    ]);
  });

  test.each([
    [false, [[930, "FixNodeGroupSize"]]],
    [true, [[10, "DeleteFailedInstances"]]],
  ])("a failed machine at the minimum size, with force-delete-failed-nodes %s", async (force, repairs) => {
    const run = await play({
      duration: "16m",
      clusterAutoscaler: { "force-delete-failed-nodes": force },
      nodeGroups: [group("g", { minSize: 2 })],
      workloads: [placed("web", 3, { "g-1": 1 })],
      events: [
        { at: 0, provisioningFailure: { group: "g", mode: "stockout" } },
        { at: force ? 5 : 15, nodeLoss: { nodes: ["g-2"] } },
      ],
    });
    expect(
      run.decisions.filter(({ action }) => action === "repair").map(({ atMs, reason }) => [atMs / 1000, reason]),
    ).toEqual(repairs);
  });
});
