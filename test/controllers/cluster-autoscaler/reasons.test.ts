import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  BLOCKING_REASONS,
  CLUSTER_REASONS,
  UNREMOVABLE_REASONS,
} from "../../../src/controllers/cluster-autoscaler/model/decisions.js";
import { describeDecision } from "../../../src/controllers/explainers.js";
import { WORLD_REASONS } from "../../../src/model/world-decisions.js";
import { group, workload } from "../../support/cluster.js";
import { play } from "../../support/play.js";

const RECORDINGS = join(import.meta.dirname, "../../conformance/recordings");

const recorded = ["scale-up", "scale-down", "registry"].flatMap((folder) =>
  readdirSync(join(RECORDINGS, folder))
    .filter((file) => file.endsWith(".yaml") && !file.startsWith("mixed"))
    .map((file) => readFileSync(join(RECORDINGS, folder, file), "utf8")),
);

/** For the reasons that no recorded scenario gives. */
const others = [
  {
    duration: "10s",
    nodeGroups: [group("g", { size: 1 })],
    workloads: [workload("web", 1)],
    metrics: [{ workload: "web", name: "cpu", total: 99 }],
    events: [{ at: 5, readinessFailure: { workload: "web", for: 2 } }],
  },
  { duration: "10s", clusterAutoscaler: { "scale-up-from-zero": false }, nodeGroups: [group("g")] },
  { duration: "10s", nodeGroups: [group("g", { size: 1, allocatable: { cpu: 4, memory: 0 } })] },
  {
    duration: "11m",
    nodeGroups: [group("g", { size: 2, maxSize: 2, options: { zeroOrMaxNodeScaling: true } })],
    workloads: [workload("web", 3)],
  },
  {
    duration: "16m",
    nodeGroups: [group("g", { minSize: 2 })],
    workloads: [
      workload("filler", 4, { replicas: 2, priority: -1 }),
      workload("web", 1, { replicas: { "0s": 0, "10s": 1 } }),
    ],
    runners: [{ name: "ci", repository: "acme/app", replicas: 0 }],
    events: [
      { at: 0, provisioningFailure: { group: "g", mode: "stockout" } },
      { at: 0, set: { "nodeGroups.g.maxSize": 2 } },
      { at: 20, nodeLoss: { group: "g", count: 1 } },
      { at: 30, rollout: { workload: "web" } },
      { at: 40, nodeFailure: { nodes: ["g-9"] } },
      { at: 50, githubApiFailure: { call: "listRuns" } },
    ],
  },
  {
    duration: "10s",
    workloads: [workload("web", 1, { hpa: { maxReplicas: 3 } })],
    events: [{ at: 0, scaleApiFailure: { workload: "web", verb: "get" } }],
  },
];

test("every reason of the cluster and the world is reached, and worded with its numbers", async () => {
  const reached = new Set();
  for (const scenario of [...recorded, ...others]) {
    for (const decision of (await play(scenario, { traced: true })).decisions) {
      if (decision.controller === "hpa" || decision.controller === "runners") continue;
      reached.add(decision.reason).add(decision.details.blockingReason ?? decision.reason);
      const message = describeDecision(decision);
      if (/undefined|NaN|Infinity|\bnull\b|\[object/.test(message)) expect.fail(message);
    }
  }
  const declared = Object.keys({ ...CLUSTER_REASONS, ...UNREMOVABLE_REASONS, ...BLOCKING_REASONS, ...WORLD_REASONS });
  expect([...reached].sort()).toEqual(declared.sort());
});
