import fc from "fast-check";
import { expect, test } from "vitest";
import { startSimulation } from "../../src/simulation/simulate.js";
import type { Pod } from "../../src/state/pod.js";
import { group, workload, ZONE } from "../support/cluster.js";
import { checkClusters } from "./random-cluster.js";
import { scenarioFrom } from "../support/scenario.js";

const steps = fc
  .array(fc.integer({ min: 0, max: 6 }), { minLength: 4, maxLength: 4 })
  .map((counts) => Object.fromEntries(counts.map((count, index) => [`${index * 5}m`, count])));
const faults = fc
  .array(fc.tuple(fc.integer({ min: 1, max: 25 }), fc.constantFrom("nodeLoss", "drain")), { maxLength: 4 })
  .map((list) => list.map(([minute, kind]) => ({ at: `${minute}m`, [kind]: { group: "g", count: 1 } })));
const nodeGroups = [group("g", { size: 3, zones: ["a", "b", "c"] })];

async function watchPods(input, onChange) {
  const { world, finish } = startSimulation(await scenarioFrom(input));
  for (const node of world.cluster.nodes) for (const pod of node.host.pods) onChange(pod, "created");
  for (const pod of world.cluster.pendingPods) onChange(pod, "created");
  world.cluster.onPodChange(onChange);
  finish();
}

test("no namespace passes its quota", async () => {
  let fullest = 0;
  await checkClusters(
    30,
    ([first, second, events]) => {
      const manifests = [
        {
          apiVersion: "v1",
          kind: "ResourceQuota",
          metadata: { name: "q" },
          spec: { hard: { pods: 7, "requests.cpu": 5 } },
        },
      ];
      const workloads = [
        workload("web", 1, { replicas: first, shutdownTime: 20 }),
        workload("db", 0.5, { kind: "StatefulSet", replicas: second }),
        workload("report", 0.5, { kind: "CronJob", schedule: "*/3 * * * *", runTime: "4m", parallelism: 2 }),
      ];
      const living = new Set<Pod>();
      return watchPods(
        {
          duration: "30m",
          manifests,
          nodeGroups,
          workloads,
          events: [...events, { at: "7m", rollout: { workload: "web" } }],
        },
        (pod, change) => {
          if (change === "created") living.add(pod);
          if (change === "gone") living.delete(pod);
          fullest = Math.max(fullest, living.size);
          expect([...living].reduce((sum, { shape }) => sum + shape.cpu, 0)).toBeLessThanOrEqual(5000);
        },
      );
    },
    fc.tuple(steps, steps, faults),
  );
  expect(fullest).toBe(7);
});

test("a pod never leaves its volume's zone", async () => {
  let returns = 0;
  await checkClusters(
    30,
    ([replicas, events]) => {
      const workloads = [
        workload("db", 1.5, { kind: "StatefulSet", replicas, volumeClaimTemplates: [{ metadata: { name: "data" } }] }),
      ];
      const zones = new Map();
      return watchPods({ duration: "45m", nodeGroups, workloads, events }, ({ name, node }, change) => {
        if (!node || (change !== "bound" && change !== "created")) return;
        if (zones.has(name)) returns++;
        else zones.set(name, node.machine.labels[ZONE]);
        expect(node.machine.labels[ZONE]).toBe(zones.get(name));
      });
    },
    fc.tuple(steps, faults),
  );
  expect(returns).toBeGreaterThan(20);
});
