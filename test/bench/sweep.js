// Times a sweep on one worker and on two, and weighs it at ten times the runs.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BIN, measure } from "./measure.js";

const RUNS = 200;
const MOST_TIME_RATIO = 0.65;
/** Heaps swell for a while before they are collected, so flat memory still reads a little above 1. */
const MOST_MEMORY_RATIO = 1.4;

/** Eight services on about 30 nodes, each with its own daily wave. */
function scenario(duration) {
  const names = Array.from({ length: 8 }, (_, index) => `service-${index}`);
  const metric = {
    type: "Resource",
    resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 60 } },
  };
  return {
    duration,
    nodeGroups: [{ name: "general", instanceType: "m6i.xlarge", minSize: 5, maxSize: 100 }],
    workloads: names.map((name) => ({
      name,
      requests: { cpu: "500m", memory: "1Gi" },
      startupTime: "20s",
      hpa: { minReplicas: 2, maxReplicas: 100, metrics: [metric] },
    })),
    metrics: names.map((workload, index) => ({
      workload,
      name: "cpu",
      total: { wave: { min: 2, max: 10, period: "24h", peakAt: `${10 + index}h` }, noise: 0.03 },
    })),
  };
}

async function measureSweep(folder, { duration, runs, workers }) {
  writeFileSync(join(folder, "scenario.json"), JSON.stringify(scenario(duration)));
  const vary = ["nodeGroups.general.minSize=1..10", `nodeGroups.general.provisionTime=1..${runs / 10}`];
  const args = [
    "sweep",
    "scenario.json",
    ...vary.flatMap((flag) => ["--vary", flag]),
    "--workers",
    workers,
    "-o",
    "json",
  ];
  const { output, ...usage } = await measure([BIN, ...args], { cwd: folder });
  const made = JSON.parse(output).runs.filter(({ error }) => error === null).length;
  if (made !== runs) throw new Error(`the sweep made ${made} of ${runs} runs`);
  return usage;
}

function ratioRow(name, baseline, measured, mostRatio) {
  const [ratio, ...figures] = [measured / baseline, baseline, measured].map((value) => Number(value.toFixed(2)));
  return {
    name,
    baseline: figures[0],
    measured: figures[1],
    ratio,
    mostRatio,
    withinBudget: ratio <= mostRatio,
  };
}

/** Needs two idle cores. */
export async function benchSweep() {
  const folder = mkdtempSync(join(tmpdir(), "autoscale-sim-sweep-"));
  try {
    const rows = [];
    for (const duration of ["24h", "72h"]) {
      const one = await measureSweep(folder, { duration, runs: RUNS, workers: 1 });
      const two = await measureSweep(folder, { duration, runs: RUNS, workers: 2 });
      rows.push(
        ratioRow(`${RUNS} runs of ${duration}, seconds on 1 and 2 workers`, one.seconds, two.seconds, MOST_TIME_RATIO),
      );
    }
    const few = await measureSweep(folder, { duration: "2h", runs: RUNS, workers: 2 });
    const many = await measureSweep(folder, { duration: "2h", runs: 10 * RUNS, workers: 2 });
    return [
      ...rows,
      ratioRow(`sweep of ${RUNS} and ${10 * RUNS} runs, peak MB`, few.megabytes, many.megabytes, MOST_MEMORY_RATIO),
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
