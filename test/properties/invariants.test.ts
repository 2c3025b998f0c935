import assert from "node:assert/strict";
import { expect, test } from "vitest";
import { trackValueAt } from "../../src/engine/track.js";
import { selects } from "../../src/model/labels.js";
import { startSimulation } from "../../src/simulation/simulate.js";
import { copyHosts, naiveFits, sum } from "../reference/naive-filters.js";
import { scenarioFrom } from "../support/scenario.js";
import { checkClusters } from "./random-cluster.js";

const STEP_MS = 5000;

const boundPods = ({ cluster }) => cluster.nodes.flatMap((node) => node.host.pods);
const allPods = (world) => [...boundPods(world), ...world.cluster.pendingPods];

/** Plays random clusters, and runs the check that `watch` returns every five seconds. */
function holds(runs, watch) {
  return checkClusters(runs, async (input) => {
    const scenario = await scenarioFrom(input);
    const simulation = startSimulation(scenario, { records: () => true });
    const check = watch(simulation.world, simulation.signals);
    for (let timeMs = 0; timeMs <= scenario.durationMs; timeMs += STEP_MS) {
      simulation.advanceTo(timeMs);
      check?.();
    }
  });
}

test("no node is overcommitted", () =>
  holds(40, ({ cluster }) => () => {
    for (const { host, machine } of cluster.nodes) {
      assert.ok(host.pods.length <= machine.allocatable.pods);
      for (const name of ["cpu", "memory"])
        assert.ok(sum(host.pods, ({ shape }) => shape[name]) <= machine.allocatable[name]);
    }
  }));

test("no pod is lost or doubled", () =>
  holds(40, (world) => {
    const living = new Set(allPods(world));
    world.cluster.onPodChange((pod, change) => {
      if (change === "created") living.add(pod);
      if (change === "gone") assert.ok(living.delete(pod));
    });
    return () => {
      const pods = allPods(world);
      assert.equal(pods.length, living.size);
      assert.ok(pods.every((pod) => living.has(pod)) && new Set(pods).size === pods.length);
      assert.ok(world.cluster.nodes.every((node) => node.host.pods.every((pod) => pod.node === node)));
      for (const workload of world.workloads.values()) {
        if (workload.spec.kind !== "Deployment" || workload.rolloutStartMs !== null) continue;
        assert.equal(
          pods.filter((pod) => pod.owner === workload && pod.phase !== "terminating").length,
          workload.replicas,
        );
      }
    };
  }));

test("no group passes its maximum or is scaled below its minimum", () =>
  checkClusters(80, async (input) => {
    const scenario = await scenarioFrom(input);
    const targets = new Map(scenario.nodeGroups.map(({ name, size }) => [`nodeGroups.${name}`, size]));
    const onDecision = ({ subject, from, to, reason }) => {
      const group = scenario.nodeGroups.find(({ name }) => subject === `nodeGroups.${name}`);
      if (!group || to === null) return;
      assert.equal(from, targets.get(subject));
      targets.set(subject, to);
      // Giving up on machines that the cloud failed to create removes no node, and upstream does it at any size.
      const writesOff = reason === "FixNodeGroupSize" || reason === "DeleteFailedInstances";
      assert.ok(to > from ? to <= group.maxSize : writesOff || to >= group.minSize, `${reason} to ${to}`);
    };
    const simulation = startSimulation(scenario, { onDecision });
    simulation.finish();
    assert.deepEqual(
      [...simulation.world.cloud.groups.values()].map(({ target }) => target),
      [...targets.values()],
    );
  }));

test("no eviction breaks a disruption budget", async () => {
  let guardedEvictions = 0;
  await holds(100, (world) => {
    world.cluster.onPodChange((pod, change) => {
      if (change !== "unready" || pod.deletionCause !== "evicted") return;
      for (const { selector, rule } of world.scenario.pdbs) {
        if (!selects(selector, pod.template.labels)) continue;
        guardedEvictions++;
        const ready = allPods(world).filter((other) => other.ready && selects(selector, other.template.labels)).length;
        const { replicas } = pod.owner;
        const { minAvailable, maxUnavailable } = rule;
        const required = maxUnavailable
          ? replicas - maxUnavailable.count
          : (minAvailable.count ?? (minAvailable.percent * replicas) / 100);
        assert.ok(ready >= required, `${ready} ready, ${required} required`);
      }
    });
  });
  expect(guardedEvictions).toBeGreaterThan(0);
});

test("a trial leaves no trace", () =>
  holds(15, ({ cluster: { placement } }) => {
    const picture = () =>
      placement.hosts
        .map(
          (host) =>
            `${host.id} ${host.present} ${host.kind.id} ${placement.columns.taken(host.id, 0)} ${host.pods.map((pod) => pod.serial)}`,
        )
        .join();
    const pictures = [];
    const { beginTrial, keepTrial, rollBack } = placement;
    placement.beginTrial = () => pictures.push(picture()) && beginTrial.call(placement);
    placement.keepTrial = () => keepTrial.call(placement, pictures.pop());
    placement.rollBack = () => {
      rollBack.call(placement);
      assert.equal(picture(), pictures.pop());
    };
    return () => assert.equal(pictures.length, 0);
  }));

function recountPlacement({ cluster: { placement } }) {
  const { columns, hosts, topologies } = placement;
  for (const host of hosts) {
    const taken = ["cpu", "memory"].map((name) => sum(host.pods, ({ shape }) => shape[name]));
    assert.deepEqual(
      [0, 1, 2].map((column) => columns.taken(host.id, column)),
      [...taken, host.pods.length],
    );
    assert.equal(
      columns.takenByDaemons(host.id, 0),
      sum(host.pods, ({ shape }) => (shape.daemon ? shape.cpu : 0)),
    );
    assert.equal(host.terminatingPods, host.pods.filter((pod) => pod.phase === "terminating").length);
  }
  for (const domains of topologies.domainSets) {
    assert.equal(
      domains.hosts.occupied,
      new Set(hosts.map((host) => domains.domainOf(host)).filter((id) => id >= 0)).size,
    );
  }
  for (const tally of new Set(topologies.shapes.selectedBy([]).flatMap((shape) => shape.tallies))) {
    const counted = (pod) =>
      pod.shape.tallies.includes(tally) && !(tally.skipsTerminating && pod.phase === "terminating");
    const domains = hosts
      .flatMap((host) => host.pods.filter(counted).map(() => tally.domains.domainOf(host)))
      .filter((id) => id >= 0);
    assert.equal(tally.pods.occupied, new Set(domains).size);
    for (const id of new Set(domains)) assert.equal(tally.pods.get(id), domains.filter((other) => other === id).length);
  }
}

function recountSignals(world, signals) {
  const { cluster, clock, workloads, evictions, scheduler } = world;
  const recorded = (signal) => trackValueAt(signals.get(signal), clock.nowMs);
  const pods = allPods(world);
  assert.equal(recorded("cluster.nodes"), cluster.nodes.length);
  assert.equal(recorded("cluster.cpuRequested"), sum(boundPods(world), ({ shape }) => shape.cpu) / 1000);
  for (const node of cluster.nodes) assert.equal(recorded(`nodes.${node.name}.pods`), node.host.pods.length);
  for (const workload of workloads.values()) {
    const own = pods.filter((pod) => pod.owner === workload);
    assert.equal(recorded(`${workload.subject}.ready`), own.filter((pod) => pod.ready).length);
    assert.equal(recorded(`${workload.subject}.pending`), own.filter((pod) => pod.phase === "pending").length);
    assert.equal(recorded(`${workload.subject}.pendingReason`), scheduler.reports.messageFor(workload));
  }
  for (const budget of evictions.budgets) {
    assert.equal(
      budget.healthy,
      pods.filter((pod) => pod.ready && selects(budget.spec.selector, pod.template.labels)).length,
    );
  }
}

test("each index and signal equals a recount", () =>
  holds(20, (world, signals) => () => {
    recountPlacement(world);
    recountSignals(world, signals);
  }));

test("no pod is left pending while a node has room for it", () =>
  holds(25, ({ cluster }) => () => {
    const pending = [...cluster.pendingPods];
    if (pending.length === 0 || pending.some((pod) => pod.nominatedNode)) return;
    const nodes = copyHosts(cluster.placement);
    for (const pod of pending) {
      const allowed = nodes.filter((node) => !pod.pinnedNode || node.host === pod.pinnedNode.host);
      assert.ok(!allowed.some((node) => naiveFits(pod, node, nodes)), `${pod.name} fits`);
    }
  }));
