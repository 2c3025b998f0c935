// Each difference between the classic registry and planner and those of 1.34, under both rule sets.
import { describe, expect, test } from "vitest";
import { Inventory } from "../../../src/controllers/cluster-autoscaler/run/inventory.js";
import { ClassicRegistry } from "../../../src/controllers/cluster-autoscaler/run/registry/classic-registry.js";
import { CurrentRegistry } from "../../../src/controllers/cluster-autoscaler/run/registry/current-registry.js";
import { startSimulation } from "../../../src/simulation/simulate.js";
import { group, placed, timesOf, workload } from "../../support/cluster.js";
import { play } from "../../support/play.js";
import { scenarioFrom } from "../../support/scenario.js";

async function underBoth(scenario, options = {}) {
  return { classic: await play({ ...scenario, rules: "classic" }, options), current: await play(scenario, options) };
}

/** One full node, and pods that make the autoscaler ask for that many more at 10s. */
const growing = (pods, more = {}, spec = {}) => ({
  duration: "20m",
  nodeGroups: [group("g", { minSize: 1, ...spec })],
  workloads: [placed("base", 3, { "g-1": 1 }), workload("web", 3, { replicas: pods })],
  ...more,
});
const failing = (mode) => ({ events: [{ at: 0, provisioningFailure: { group: "g", mode } }] });
const statusAt = (run, seconds) =>
  run.decisions.find(
    ({ atMs, subject, action }) => atMs === seconds * 1000 && subject === "nodeGroups.g" && action === "health",
  ).details;

describe("buckets", () => {
  test("classic looks only at the Ready condition", async () => {
    const pressed = {
      name: "a",
      group: "g",
      taints: [{ key: "node.kubernetes.io/disk-pressure", effect: "NoSchedule" }],
    };
    const { classic, current } = await underBoth({ duration: "10s", nodeGroups: [group("g")], nodes: [pressed] });
    expect([classic, current].map((run) => run.at(0, "nodeGroups.g.ready"))).toEqual([1, 0]);
  });

  test("a young node that fails is unready at once, not starting", async () => {
    const { classic, current } = await underBoth(
      growing(1, { events: [{ at: "3m", nodeFailure: { nodes: ["g-2"] } }] }),
    );
    expect(classic.at("3m", "nodeGroups.g.unready")).toBe(1);
    expect(current.at("3m", "nodeGroups.g.notStarted")).toBe(1);
  });

  test("a node that has been starting for over five minutes is long not started, and no longer upcoming", async () => {
    // It registers at 70s.
    const { classic, current } = await underBoth(growing(1, failing("neverReady"), { maxSize: 2 }));
    expect(classic.changes("nodeGroups.g.longNotStarted")).toEqual([
      [0, 0],
      [380, 1],
    ]);
    expect(classic.changes("nodeGroups.g.upcoming")).toEqual([
      [0, 0],
      [20, 1],
      [380, 0],
    ]);
    expect(current.changes("nodeGroups.g.longNotStarted")).toEqual([[0, 0]]);
    expect(current.changes("nodeGroups.g.upcoming")).toEqual([
      [0, 0],
      [20, 1],
      [970, 0],
    ]);
  });

  test("a node is deleted from its hard taint on, and so counts as upcoming while it drains", async () => {
    const workloads = [placed("base", 3, { "g-1": 1 }), placed("slow", "500m", { "g-2": 1 }, { shutdownTime: "25s" })];
    const { classic, current } = await underBoth({ duration: "11m", nodeGroups: [group("g", { size: 2 })], workloads });
    expect([classic.at(620, "nodeGroups.g.deleted"), classic.at(620, "nodeGroups.g.upcoming")]).toEqual([1, 1]);
    expect([current.at(620, "nodeGroups.g.deleted"), current.at(620, "nodeGroups.g.upcoming")]).toEqual([0, 0]);
  });

  test("a starting node stays in the snapshot, where it may be found unneeded", async () => {
    const { classic, current } = await underBoth(growing(1, { duration: "80s" }));
    expect([classic, current].map((run) => run.at(80, "nodes.g-2.unneeded"))).toEqual([true, false]);
  });
});

describe("requests", () => {
  test("a machine that never registers is never deleted, and stays upcoming", async () => {
    const { classic, current } = await underBoth(growing(1, failing("neverRegisters")));
    expect(classic.changes("nodeGroups.g.upcoming")).toEqual([
      [0, 0],
      [20, 1],
    ]);
    expect(classic.decided("DeleteUnregistered")).toEqual([]);
    // First seen at 20s, and long unregistered once 15 minutes have passed.
    expect(timesOf(current, "DeleteUnregistered")).toEqual([930]);
  });

  test("each request keeps its own deadline, and ends only then", async () => {
    const { classic, current } = await underBoth(growing({ "0s": 1, "30s": 3 }), { traced: true });
    // One node is asked for at 10s and two at 40s; all are ready by 130s.
    const minimums = (run) => [50, 200, 900, 910, 930, 940].map((seconds) => statusAt(run, seconds).acceptable.min);
    expect(minimums(classic)).toEqual([1, 1, 1, 2, 2, 4]);
    expect(minimums(current)).toEqual([1, 4, 4, 4, 4, 4]);
  });

  test("a deletion widens the range for five minutes under both", async () => {
    const runs = await underBoth(
      { duration: "16m", nodeGroups: [group("g", { size: 2, minSize: 1 })] },
      { traced: true },
    );
    for (const run of Object.values(runs))
      expect([610, 910, 920].map((seconds) => statusAt(run, seconds).acceptable.max)).toEqual([2, 2, 1]);
  });

  test("a group that fails is chosen again at once", async () => {
    const events = [{ at: 0, provisioningFailure: { group: "g", mode: "rejected", for: "35s" } }];
    const { classic, current } = await underBoth(growing(1, { events }));
    expect(timesOf(classic, "ScaledUpGroup")).toEqual([40]);
    expect(timesOf(classic, "FailedToScaleUpGroup")).toEqual([10]);
    expect(timesOf(current, "ScaledUpGroup")).toEqual([320]);
  });

  test("machines that are out of stock are left as they are", async () => {
    const { classic, current } = await underBoth(growing(1, { duration: "2m", ...failing("stockout") }));
    expect([classic, current].map((run) => run.at("2m", "nodeGroups.g.target"))).toEqual([2, 1]);
  });

  test("the range is worked out once in each update, not again after a scale-up", async () => {
    const targetsAfterScaleUp = async (Registry) => {
      const scenario = await scenarioFrom({ duration: "1m", nodeGroups: [group("g", { size: 1 })] });
      const { world } = startSimulation(scenario);
      const flags = scenario.clusterAutoscaler;
      const inventory = new Inventory(world.cloud.groups.values(), world.cluster, world.clock, flags);
      const registry = new Registry({ ...world, flags, inventory });
      const [tracked] = inventory.groups;
      registry.update();
      tracked.cloud.increase(2);
      registry.scaledUp(tracked, 2);
      const before = registry.statusOf(registry.recordOf(tracked)).acceptable.max;
      registry.update();
      return [before, registry.statusOf(registry.recordOf(tracked)).acceptable.max];
    };
    expect(await targetsAfterScaleUp(ClassicRegistry)).toEqual([1, 3]);
    expect(await targetsAfterScaleUp(CurrentRegistry)).toEqual([3, 3]);
  });
});

describe("health", () => {
  test("nodes that are long not started count against the cluster", async () => {
    const { classic, current } = await underBoth(growing(4, failing("neverReady"), { maxSize: 5 }));
    expect(classic.changes("cluster.healthy")).toEqual([
      [0, true],
      [380, false],
    ]);
    expect(current.changes("cluster.healthy")).toEqual([
      [0, true],
      [970, false],
    ]);
  });

  test.each([
    [5, true],
    [4, false],
  ])("they count in the base of a group's test: with %i ready and 4 stuck it is healthy: %s", async (size, healthy) => {
    // 4 is within 45% of 9, but not of 8; of the ready nodes alone it would be beyond both.
    const workloads = [workload("web", 3, { replicas: size + 4 })];
    const nodeGroups = [group("g", { size, minSize: size, maxSize: size + 4 })];
    const run = await play({ rules: "classic", duration: "16m", nodeGroups, workloads, ...failing("neverReady") });
    expect(run.at("16m", "nodeGroups.g.healthy")).toBe(healthy);
  });

  test("a group with no node is unhealthy, and never grows", async () => {
    const { classic, current } = await underBoth({
      duration: "1m",
      nodeGroups: [group("g")],
      workloads: [workload("web", 1)],
    });
    expect([classic, current].map((run) => run.at("1m", "nodeGroups.g.target"))).toEqual([0, 1]);
    expect(classic.decided("ScaleUpNoOptionsAvailable")[0].details.refused).toEqual([
      { group: "g", cause: "unhealthy" },
    ]);
  });
});

describe("planner", () => {
  const start = "2026-01-05T00:00:00Z";
  const fourMinutesAgo = String(Date.parse(start) / 1000 - 240);
  const marked = {
    name: "a",
    group: "g",
    taints: [{ key: "DeletionCandidateOfClusterAutoscaler", value: fourMinutesAgo, effect: "PreferNoSchedule" }],
  };
  const withTtl = (ttl) =>
    underBoth({
      start,
      duration: "11m",
      clusterAutoscaler: { "node-deletion-candidate-ttl": ttl },
      nodeGroups: [group("g")],
      nodes: [marked],
    });

  test("only 1.34 takes over an earlier autoscaler's timer", async () => {
    const { classic, current } = await withTtl("4m");
    expect([classic, current].map((run) => timesOf(run, "NodeDeleted"))).toEqual([[615], [375]]);
  });

  test.each(["0s", "239s"])("with a ttl of %s both decide alike", async (ttl) => {
    const { classic, current } = await withTtl(ttl);
    expect([classic, current].map((run) => timesOf(run, "NodeDeleted"))).toEqual([[615], [615]]);
  });
});
