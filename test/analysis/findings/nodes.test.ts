import { describe, expect, it } from "vitest";
import { findingsOf, kindsOf } from "../../support/findings.js";
import { group } from "../../support/parts.js";

const PINNED = { "cluster-autoscaler.kubernetes.io/safe-to-evict": "false" };
const big = (more = {}) => ({ name: "big", requests: { cpu: 3 }, ...more });

describe("pending pods", () => {
  const three = (more) => ({ duration: "30m", nodeGroups: [group()], workloads: [big({ replicas: 3 })], ...more });

  it("are no finding while nodes arrive as usual", async () => {
    expect(await kindsOf(three({}))).toEqual([]);
  });

  it("point at maxSize, with the time spent pending", async () => {
    // Two pods wait from the first loop that takes them up, at 10s.
    const findings = await findingsOf(three({ nodeGroups: [group({ maxSize: 1 })] }));
    expect(findings).toMatchObject([{ kind: "PinnedAtMaxSize", subject: "nodeGroups.general" }]);
    expect(findings[0].cost).toBe("60 pod-minutes spent pending, and they still wait at the end.");
  });

  it("blame maxSize only until it is raised, and again when the new one is reached", async () => {
    const events = [{ at: "10m", set: { "nodeGroups.general.maxSize": 3 } }];
    const raised = three({ nodeGroups: [group({ maxSize: 1 })], events });
    expect((await findingsOf(raised))[0].title).toContain("for 9m50s");
    const workloads = [big({ replicas: { "0s": 3, "20m": 4 } })];
    // Each refusal comes in the loop 10s after the pods were made.
    expect((await findingsOf({ ...raised, workloads }))[0].title).toContain("for 19m40s");
  });

  it("point at the cluster's limit", async () => {
    expect(await kindsOf(three({ clusterAutoscaler: { "max-nodes-total": 2 } }))).toEqual(["PinnedAtClusterLimit"]);
  });

  it("point at the fit, even where the group is also full", async () => {
    const findings = await findingsOf(
      three({ nodeGroups: [group({ maxSize: 1 })], workloads: [big({ requests: { cpu: 5 } })] }),
    );
    expect(findings).toMatchObject([{ kind: "PodsFitNoGroup", subject: "workloads.big" }]);
    expect(findings[0].evidence).toContain("not enough cpu");
  });

  it("are told of with the autoscaler off, but not when expendable", async () => {
    expect(await kindsOf(three({ clusterAutoscaler: false }))).toEqual(["PodsStayPending"]);
    expect(await kindsOf(three({ workloads: [big({ replicas: 3, priority: -20 })] }))).toEqual([]);
  });

  it("are put down to a group that fails, and to nothing else", async () => {
    const events = [{ at: "0s", provisioningFailure: { group: "general", mode: "stockout" } }];
    expect(await kindsOf(three({ events }))).toEqual(["ScaleUpsFail"]);
  });

  it.each(["stockout", "rejected"])("count only for those that a failing group let down (%s)", async (mode) => {
    const events = [{ at: "0s", provisioningFailure: { group: "general", mode } }];
    const workloads = [big({ replicas: { "0s": 1, "2m": 2, "9m": 1 } }), { name: "huge", requests: { cpu: 5 } }];
    const findings = await findingsOf(three({ events, workloads }));
    expect(findings.find(({ kind }) => kind === "ScaleUpsFail").cost).toBe("Pods of big were pending for 7m.");
  });

  it("of a runner pool are not confused with those of others", async () => {
    const runners = [{ name: "ci", replicas: 1, requests: { cpu: 3 } }];
    const leaving = big({ replicas: { "0s": 1, "10m": 0 }, placement: { "general-1": 1 } });
    const nodeGroups = [group({ maxSize: 1 })];
    const workloads = [leaving, { name: "huge", requests: { cpu: 5 } }];
    const findings = await findingsOf(three({ nodeGroups, workloads, runners }));
    // From the loop at 10s until the other pod leaves.
    expect(findings.find(({ kind }) => kind === "PinnedAtMaxSize").cost).toBe("Runner pods waited for up to 9m50s.");
  });

  it("are no finding when a fallback works at once", async () => {
    const events = [{ at: "0s", provisioningFailure: { group: "spot", mode: "stockout" } }];
    const nodeGroups = [group({ allocatable: { cpu: 5, memory: "16Gi" } }), group({ name: "spot", minSize: 0 })];
    expect(await kindsOf(three({ events, nodeGroups }))).toEqual([]);
  });

  it("of a runner pool count too", async () => {
    const runners = [{ name: "ci", replicas: 3, requests: { cpu: 3 } }];
    expect(await kindsOf({ duration: "10m", nodeGroups: [group({ maxSize: 1 })], runners })).toEqual([
      "PinnedAtMaxSize",
    ]);
  });
});

it("tells of a cluster too unhealthy to scale", async () => {
  const failing = (count) => ({
    duration: "20m",
    nodeGroups: [group({ minSize: 6 })],
    events: [{ at: "1m", nodeFailure: { group: "general", count, for: "5m" } }],
  });
  expect(await findingsOf(failing(4))).toMatchObject([
    { kind: "ClusterUnhealthy", title: "Cluster Autoscaler stood still for 5m" },
  ]);
  expect(await kindsOf(failing(3))).toEqual([]);
});

describe("a node kept by a pod", () => {
  const anchor = big({ placement: { "general-1": 1 } });
  const small = { name: "small", requests: { cpu: "500m" }, annotations: PINNED, placement: { "general-2": 1 } };
  const kept = (duration, ...workloads) => ({
    duration,
    nodeGroups: [group({ size: 2, pricePerHour: 0.5 })],
    workloads,
  });

  it("is priced", async () => {
    const [finding] = await findingsOf(kept("4h", anchor, small));
    expect(finding).toMatchObject({ kind: "NodeKeptByPod", subject: "nodes.general-2" });
    expect(finding.cost).toBe("Up to 4 node-hours, or 2.00 at the nodes' price.");
  });

  it("takes an hour in a long run", async () => {
    const until = (time) => kept("4h", anchor, { ...small, replicas: { "0s": 1, [time]: 0 } });
    expect(await kindsOf(until("50m"))).toEqual([]);
    expect(await kindsOf(until("60m"))).toEqual(["NodeKeptByPod"]);
  });

  it("does not count the time in which the node is well used", async () => {
    const filler = big({ name: "filler", replicas: { "0s": 0, "10m": 1 } });
    expect(await kindsOf(kept("4h", anchor, small, filler))).toEqual([]);
  });

  it("is no finding when the pod needs that one node anyway", async () => {
    const alone = { ...small, placement: { "general-1": 1 } };
    expect(await kindsOf({ duration: "4h", nodeGroups: [group({ minSize: 0, size: 1 })], workloads: [alone] })).toEqual(
      [],
    );
  });

  it("is one finding for many nodes", async () => {
    const placement = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`general-${index + 1}`, 1]));
    const findings = await findingsOf({
      duration: "2h",
      nodeGroups: [group({ size: 50, maxSize: 50 })],
      workloads: [{ ...small, replicas: 50, placement }],
    });
    expect(findings).toMatchObject([
      { title: "Pods that may not be evicted kept 50 underused nodes", cost: "Up to 98 node-hours." },
    ]);
  });

  it("is not a node whose runners are at work", async () => {
    const runners = [{ name: "ci", replicas: 2, requests: { cpu: 1 } }];
    const jobs = [{ at: "0s", count: 2, duration: "2h" }];
    expect(await kindsOf({ duration: "1h", nodeGroups: [group({ size: 2 })], runners, jobs })).toEqual([]);
  });
});

it("does not blame DaemonSets for nodes that have work", async () => {
  const agent = { name: "agent", kind: "DaemonSet", requests: { cpu: "2500m" } };
  const work = { name: "work", requests: { cpu: 1 }, replicas: { "0s": 0, "5m": 2 } };
  const scenario = (...workloads) => ({ duration: "1h", nodeGroups: [group({ size: 2 })], workloads });
  expect(await kindsOf(scenario(agent))).toEqual(["DaemonSetsKeepNodes"]);
  expect(await kindsOf(scenario(agent, work))).toEqual([]);
});

it.each([
  [{ minAvailable: 3 }, true],
  [{ minAvailable: 2 }, false],
  [{ minAvailable: "67%" }, true],
  [{ minAvailable: "66%" }, false],
  [{ maxUnavailable: 0 }, true],
  [{ maxUnavailable: "0%" }, true],
  [{ maxUnavailable: "1%" }, false],
])("a budget of %j over three pods never allows an eviction: %s", async (pdb, never) => {
  expect(await kindsOf({ duration: "1m", workloads: [big({ replicas: 3, pdb })] })).toEqual(
    never ? ["BudgetAllowsNoEviction"] : [],
  );
});

it("ranks work that is never done above waste", async () => {
  const workloads = [big({ pdb: { maxUnavailable: 0 } }), big({ name: "huge", requests: { cpu: 9 } })];
  expect(await kindsOf({ duration: "10m", nodeGroups: [group()], workloads })).toEqual([
    "PodsFitNoGroup",
    "BudgetAllowsNoEviction",
  ]);
});

describe("DrainsAbandoned", () => {
  const budget = (name) => ({
    apiVersion: "policy/v1",
    kind: "PodDisruptionBudget",
    metadata: { name },
    spec: { maxUnavailable: 1, selector: { matchLabels: { app: "small" } } },
  });
  // The API refuses to evict a pod under two budgets. Each try takes 10m of waiting and 2m of refusals.
  const twoBudgets = (duration) => ({
    duration,
    manifests: [budget("first"), budget("second")],
    nodeGroups: [group({ size: 2 })],
    workloads: [
      big({ placement: { "general-1": 1 } }),
      { name: "small", requests: { cpu: "500m" }, placement: { "general-2": 1 } },
    ],
  });

  it("takes three drains of one node, and names the budgets", async () => {
    expect(await kindsOf(twoBudgets("30m"))).toEqual([]);
    const findings = await findingsOf(twoBudgets("45m"));
    expect(findings).toMatchObject([{ kind: "DrainsAbandoned", subject: "nodes.general-2", atMs: 735_000 }]);
    expect(findings[0].title).toContain("3 times");
    expect(findings[0].evidence).toContain("first, second");
  });
});
