import fc from "fast-check";
import { expect, test } from "vitest";
import { constantSeries } from "../../../src/model/series.js";
import { PodCohorts } from "../../../src/world/demand/pod-cohorts.js";
import { PodProbe } from "../../../src/world/demand/pod-probe.js";
import { PodLoad } from "../../../src/world/demand/pod-load.js";
import { ThrottleLog } from "../../../src/world/demand/throttle-log.js";
import { Selection } from "../../../src/world/demand/selection.js";

const TOTAL = 7;
const PER_POD = 0.05;
const WARMUP = { extra: 0.4, forMs: 40_000 };

const templateOf = (requests, limits) => ({
  containers: [{ name: "app", requests, limits }],
  initContainers: [],
  podRequests: {},
});
const TEMPLATES = [templateOf({ cpu: 500 }, {}), templateOf({ cpu: 1000 }, { cpu: 1500 })];

/** The changes that take a pod one step on. `turn` picks between a change of readiness and deletion. */
function changesOf(pod, turn) {
  if (pod.phase === "terminating") return ["gone"];
  if (turn === 0) return pod.ready ? ["unready", "terminating"] : ["terminating"];
  if (pod.phase === "pending") return turn === 1 ? ["bound"] : ["bound", "ready"];
  return [pod.ready ? "unready" : "ready"];
}

function apply(pod, change, nowMs) {
  if (change === "bound") Object.assign(pod, { phase: "running", boundAtMs: nowMs, readyChangedAtMs: nowMs });
  if (change === "terminating" || change === "gone") pod.phase = change;
  if (change !== "ready" && change !== "unready") return;
  Object.assign(pod, { ready: change === "ready", readyChangedAtMs: nowMs });
  pod.history.push({ atMs: nowMs, ready: pod.ready });
}

/** Looks at every pod's whole history, one pod at a time. */
function naiveSamples(pods, rules, missingPods, nowMs) {
  const sampleMs = nowMs - rules.metricsDelayMs;
  const readyWhenSampled = pods
    .filter(({ history }) => history.findLast(({ atMs }) => atMs <= sampleMs)?.ready)
    .sort((a, b) => b.boundAtMs - a.boundAtMs || b.serial - a.serial);
  const listed = pods.filter(({ phase }) => phase === "pending" || phase === "running");
  return listed.map((pod) => {
    const [{ requests, limits }] = pod.template.containers;
    if (pod.phase === "pending") return `unready ${requests.cpu}`;
    if (pod.boundAtMs > sampleMs || readyWhenSampled.slice(0, missingPods).includes(pod))
      return `missing ${requests.cpu}`;
    const starting =
      nowMs < pod.boundAtMs + rules.cpuInitializationPeriodMs
        ? !pod.ready || sampleMs < pod.readyChangedAtMs + rules.metricsWindowMs
        : !pod.ready && pod.readyChangedAtMs < pod.boundAtMs + rules.initialReadinessDelayMs;
    if (starting) return `unready ${requests.cpu}`;
    const share = readyWhenSampled.includes(pod) ? Math.ceil((TOTAL * 1000) / readyWhenSampled.length) : 0;
    const extra = sampleMs - pod.boundAtMs < WARMUP.forMs ? WARMUP.extra * 1000 : 0;
    return `counted ${requests.cpu} ${Math.min(limits.cpu ?? Infinity, share + PER_POD * 1000 + extra)}`;
  });
}

function probeFor(rules, missingPods) {
  const series = {
    total: constantSeries(TOTAL),
    perPod: constantSeries(PER_POD),
    missingPods: constantSeries(missingPods),
    servingPods: null,
  };
  const owner = {
    throttles: new ThrottleLog(rules.metricsDelayMs),
    cohorts: new PodCohorts(rules, [WARMUP.forMs]),
    loads: [new PodLoad({ kind: "pods", name: "cpu", container: null, warmup: WARMUP, ...series }, 0)],
  };
  const selection = new Selection("web", [], owner);
  for (const template of TEMPLATES) selection.admit(owner, template, [selection]);
  const probe = new PodProbe({ type: "Resource", name: "cpu", container: null }, selection, rules.metricsDelayMs);
  const samplesAt = (nowMs) =>
    probe
      .read(nowMs)
      .samples.flatMap(({ count, state, milliRequest, milliUsage }) =>
        Array(count).fill(`${state} ${milliRequest}${state === "counted" ? ` ${milliUsage}` : ""}`),
      );
  return { cohorts: owner.cohorts, samplesAt };
}

test("cohorts give the samples that a walk over every pod gives", () => {
  const span = fc.constantFrom(0, 10_000, 15_000, 30_000, 60_000);
  const anyRules = fc.record({
    metricsDelayMs: span,
    metricsWindowMs: span,
    cpuInitializationPeriodMs: span,
    initialReadinessDelayMs: span,
  });
  const step = fc.record({
    afterMs: fc.constantFrom(0, 0, 5000, 15_000),
    pick: fc.nat(7),
    turn: fc.nat(4),
    reads: fc.boolean(),
  });
  const property = fc.property(
    anyRules,
    fc.nat(3),
    fc.array(step, { minLength: 40, maxLength: 120 }),
    (rules, missingPods, steps) => {
      const { cohorts, samplesAt } = probeFor(rules, missingPods);
      const pods = [];
      let nowMs = 0;
      for (const { afterMs, pick, turn, reads } of steps) {
        nowMs += afterMs;
        const known = pods.filter(({ phase }) => phase !== "gone")[pick];
        const pod = known ?? {
          serial: pods.length,
          template: TEMPLATES[turn % 2],
          phase: "pending",
          ready: false,
          boundAtMs: null,
          history: [],
        };
        if (!known) pods.push(pod);
        for (const change of known ? changesOf(pod, turn) : ["created"]) {
          apply(pod, change, nowMs);
          cohorts.podChanged(pod, change, nowMs);
        }
        if (reads) expect(samplesAt(nowMs).sort()).toEqual(naiveSamples(pods, rules, missingPods, nowMs).sort());
      }
      cohorts.advanceTo(nowMs + rules.metricsDelayMs);
      const remembered = cohorts.all.reduce((sum, { count }) => sum + count, 0);
      expect(remembered).toBe(pods.filter(({ phase }) => phase !== "gone").length);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
}, 30_000);
