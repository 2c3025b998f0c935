import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import yaml from "js-yaml";
import { expect, test } from "vitest";
import { play } from "../../support/play.js";
import { fileWith } from "./file-with.js";

// Seven m5.large nodes with 1930m each, named for what is on them. Each also has a DaemonSet's pod of 100m.
const DUMP = fileURLToPath(new URL("fixtures/real-dump.yaml", import.meta.url));
const run = (more = {}, dump = DUMP) => play({ duration: "30m", manifests: [dump], ...more });

test("counts each running pod once, and prices nodes by their type", async () => {
  const { at, scenario } = await run();
  // web 3 × 500m, search 1, db 300m, cache and mailer 200m, coredns 100m, debug 50m. The Job's pod has finished.
  expect(at(0, "cluster.cpuRequested")).toBeCloseTo(1.5 + 1 + 0.3 + 0.2 + 0.2 + 0.1 + 0.05 + 7 * 0.1);
  expect(at(0, "cluster.costPerHour")).toBeCloseTo(7 * 0.096);
  expect(scenario.nodeGroups.map(({ name, size }) => [name, size])).toEqual([["general", 7]]);
  // web has two ReplicaSets, one of them emptied by a rollout.
  expect(at(0, "workloads.shop/web.ready")).toBe(3);
  expect(at(0, "nodes.busy.pods")).toBe(4);
});

test("says why each node stays", async () => {
  const { at } = await run();
  const blocked = ["dns", "bare", "budget", "scratch"].map((node) => at("1m", `nodes.${node}.blockingReason`));
  expect(blocked).toEqual(["UnmovableKubeSystemPod", "NotReplicated", "NotEnoughPdb", "LocalStorageRequested"]);
  expect(at("1m", "nodes.busy.unremovable")).toBe("NotUnderutilized");
  expect(at("1m", "nodes.half.unremovable")).toBe("NotUnderutilized");
  expect(at("30m", "nodes.spare.status")).toBe("absent");
  expect(at("30m", "cluster.nodes")).toBe(6);
});

test.each([
  [0.56, 6],
  [0.57, 5],
])("a threshold of %d leaves %d nodes, as one is 1100m of 1930m full", async (threshold, nodes) => {
  const { at } = await run({ clusterAutoscaler: { "scale-down-utilization-threshold": threshold } });
  expect(at("30m", "cluster.nodes")).toBe(nodes);
});

test("gives the same run as JSON", async () => {
  const asJson = fileWith(yaml.load(readFileSync(DUMP, "utf8"), { schema: yaml.CORE_SCHEMA }) as object);
  const [fromYaml, fromJson] = [await run(), await run({}, asJson)];
  expect(fromJson.signals).toEqual(fromYaml.signals);
  expect(fromJson.decisions).toEqual(fromYaml.decisions);
});
