import { describe, expect, it } from "vitest";
import { explained } from "../../support/explain.js";
import { group } from "../../support/parts.js";

// Asked for at 1m10s, registered at 2m10s, ready at 2m40s, empty from 20m, and chosen in the first loop after 30m.
const LIFE = {
  duration: "1h",
  nodeGroups: [group()],
  workloads: [{ name: "web", requests: { cpu: 3 }, replicas: { "0s": 1, "1m": 2, "20m": 1 } }],
};
const fault = (mode) => ({ ...LIFE, events: [{ at: "0s", provisioningFailure: { group: "general", mode } }] });

describe("a node", () => {
  it.each([
    ["0s", "does not exist yet: it will be asked for at 1m10s"],
    ["2m", "was asked for at 1m10s, and is due to register at 2m10s"],
    ["2m30s", "registered at 2m10s, and is not ready yet"],
    ["10m", "stays: cpu 75% requested, above the 50% threshold"],
    ["25m", "unneeded since 20m, and may go after 30m"],
    ["30m12s", "is being removed: it had no pod to move"],
    ["1h", "went at 30m15s: it had no pod to move, so it was unneeded from 20m"],
  ])("at %s: %s", async (at, words) => {
    const { answer, said } = await explained(LIFE, "general-2", at);
    expect(answer).toContain(words);
    expect(said("added")).toContain("no room for 1 pod of web");
  });

  it("names the pod and the budget that keep it", async () => {
    const workloads = [{ name: "db", requests: { cpu: 1 }, pdb: { minAvailable: 1 }, placement: { "general-2": 1 } }];
    const { answer, decisions, said } = await explained(
      { duration: "5m", nodeGroups: [group({ size: 2 })], workloads },
      "general-2",
    );
    expect(answer).toContain("pod db-1 is under budget db");
    expect(said("added")).toBe("it was there at 0s");
    expect(decisions).toMatchObject([{ reason: "BlockedByPod", details: { blockingReason: "NotEnoughPdb" } }]);
  });

  it("names the group whose scale-up pauses its removal", async () => {
    const nodeGroups = [group({ size: 2 }), group({ name: "gpu", minSize: 0, labels: { gpu: "yes" } })];
    const workloads = [
      { name: "train", nodeSelector: { gpu: "yes" }, requests: { cpu: 3 }, replicas: { "0s": 0, "7m": 1 } },
    ];
    for (const at of ["8m", "15m"]) {
      const { said } = await explained({ duration: "15m", nodeGroups, workloads }, "general-1", at);
      expect(said("pause")).toMatch(/^gpu grew at 7m10s.* until 17m10s$/);
    }
  });

  it("stays when the autoscaler is off, or has stopped", async () => {
    expect((await explained({ ...LIFE, clusterAutoscaler: false }, "general-1")).answer).toContain("turned off");
    const events = [{ at: "1m", nodeFailure: { nodes: [1, 2, 3, 4].map((number) => `general-${number}`) } }];
    const unhealthy = { duration: "3m", nodeGroups: [group({ size: 6 })], events };
    for (const subject of ["general-6", "general"])
      expect((await explained(unhealthy, subject)).answer).toContain("4 of 6 nodes unready");
  });

  it("that is lost names its replacement, and the other way round", async () => {
    const lost = { duration: "10m", nodeGroups: [group()], events: [{ at: "1m", nodeLoss: { nodes: ["general-1"] } }] };
    const { answer, said } = await explained(lost, "general-1");
    expect(answer).toContain("went at 1m: a nodeLoss event");
    expect(said("replaced")).toContain("general-2");
    expect((await explained(lost, "general-2")).said("added")).toContain("in place of general-1");
  });

  it("that never registers tells of its own failure, not a later one", async () => {
    const { answer, said } = await explained({ ...fault("stockout"), duration: "19m" }, "general-2");
    expect(answer).toContain("has not registered");
    expect(said("fault")).toContain("out of stock");
    expect(said("group")).toMatch(/^at 1m20s/);
  });
});

describe("a node group", () => {
  it("gives its backoff from the loop that starts it, with the pods that wait", async () => {
    expect((await explained(fault("rejected"), "general", "1m10s")).answer).toContain("backed off until 6m10s");
    expect((await explained(fault("rejected"), "general", "3m")).said("waiting")).toContain("1 pending pod of web");
  });

  it("gives its limits", async () => {
    const full = { ...LIFE, nodeGroups: [group({ maxSize: 2 })] };
    expect((await explained(full, "general", "10m")).answer).toBe(
      "general has 2 nodes and cannot grow: it is at its maxSize of 2.",
    );
    expect((await explained(full, "general")).answer).toContain("at its minSize of 1");
  });

  it("counts why its nodes stay", async () => {
    expect((await explained(LIFE, "general", "25m")).said("nodes")).toBe(
      "1 in use, above the scale-down threshold; 1 unneeded, waiting to be removed",
    );
  });
});
