import { describe, expect, it } from "vitest";
import { simulate } from "../../../src/simulation/simulate.js";
import { explained } from "../../support/explain.js";
import { group } from "../../support/parts.js";
import { scenarioFrom } from "../../support/scenario.js";

const SAFE = "cluster-autoscaler.kubernetes.io/safe-to-evict";
const onSecond = (name, more = {}, pods = 1) => ({
  name,
  requests: { cpu: "100m" },
  placement: { "general-2": pods },
  ...more,
});
const disks = (...names) => names.map((name) => ({ name, emptyDir: {} }));
const clusterWith = (workloads, more = {}) => ({
  duration: "20m",
  nodeGroups: [group({ size: 2, ...more })],
  workloads: [{ name: "big", requests: { cpu: 3 }, placement: { "general-1": 1 } }, ...workloads],
});

async function blockersOf(input) {
  const { blockers } = simulate(await scenarioFrom(input), { wantsBlockers: () => true });
  return blockers.get("nodes.general-2");
}

describe("a node's blockers", () => {
  it("are named all at once, and the node goes when every fix is made", async () => {
    const app = onSecond("app", { volumes: disks("scratch", "spool"), annotations: { [SAFE]: "false" } }, 2);
    const ledger = onSecond("ledger", { pdb: { minAvailable: 1 } });
    const { said, blockers } = await explained(clusterWith([app, ledger], { minSize: 2 }), "general-2");
    expect(blockers).toMatchObject([
      { reason: "NodeGroupMinSizeReached", group: "general", minSize: 2 },
      { blockingReason: "NotSafeToEvictAnnotation", owner: "workloads.app", pods: ["app-1", "app-2"] },
      { blockingReason: "LocalStorageRequested", volumes: ["scratch", "spool"] },
      { blockingReason: "NotEnoughPdb", budget: { id: "ledger" } },
    ]);
    expect(said("blocker")).toContain("(volumes scratch, spool); likewise app-2");
    expect(said("try")).toContain('safe-to-evict-local-volumes: "scratch,spool"');

    const fixed = [
      { ...app, annotations: { [`${SAFE}-local-volumes`]: "scratch,spool" } },
      { ...ledger, pdb: { maxUnavailable: 1 } },
    ];
    expect((await explained(clusterWith(fixed), "general-2")).answer).toContain("went at");
  });

  it("include the pods that have nowhere to go, behind a utilization that is too high", async () => {
    // One core is free on general-1: the first pod takes 800m of it.
    expect(await blockersOf(clusterWith([onSecond("app", { requests: { cpu: "800m" } }, 3)]))).toMatchObject([
      { reason: "NotUnderutilized", utilization: 0.6, threshold: 0.5 },
      { reason: "NoPlaceToMovePods", pods: ["app-2", "app-3"] },
    ]);
  });

  it("include what only the eviction API would refuse", async () => {
    const app = onSecond("app", { annotations: { [SAFE]: "true" }, labels: { app: "app" }, pdb: { minAvailable: 1 } });
    const spec = { selector: { matchLabels: { app: "app" } }, maxUnavailable: 1 };
    const budget = { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: "all" }, spec };
    expect(await blockersOf({ ...clusterWith([app]), manifests: [budget], duration: "5m" })).toMatchObject([
      { blockingReason: "NotEnoughPdb", budget: { id: "app" } },
      { reason: "SeveralBudgets" },
    ]);
  });

  it("are none while only a timer runs", async () => {
    expect(await blockersOf({ ...clusterWith([onSecond("app")]), duration: "5m" })).toEqual([]);
  });
});
