// Times the loading of a large cluster dump. After a build: node test/bench/dump.js
import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, statSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import yaml from "js-yaml";
import { clusterObjects } from "./dump-objects.js";

const BIN = fileURLToPath(new URL("../../bin/simulate.js", import.meta.url));
const FULL_NODES = 1000;
const BUDGET_MEGABYTES = 1000;
const REPORT_USAGE =
  'data:text/javascript,import { writeSync } from "node:fs"; process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));';

/** As kubectl lays them out, with `kind` after the items. */
const FORMATS = {
  json: {
    budgetSeconds: 15,
    head: '{\n    "apiVersion": "v1",\n    "items": [',
    entry: (object, index) =>
      (index ? "," : "") + `\n${JSON.stringify(object, null, 4)}`.replaceAll("\n", "\n        "),
    tail: '\n    ],\n    "kind": "List"\n}\n',
  },
  yaml: {
    budgetSeconds: 60,
    head: "apiVersion: v1\nitems:\n",
    entry: (object) => yaml.dump([object], { noArrayIndent: true, noRefs: true, lineWidth: -1 }),
    tail: "kind: List\n",
  },
};

/** Writes the dump of a cluster with 30 pods on each node. */
function writeDump(file, nodeCount, { head, entry, tail }) {
  const descriptor = openSync(file, "w");
  let index = 0;
  writeSync(descriptor, head);
  for (const object of clusterObjects(nodeCount)) writeSync(descriptor, entry(object, index++));
  writeSync(descriptor, tail);
  closeSync(descriptor);
}

function measureLoad(folder, format, nodeCount) {
  const dump = join(folder, `cluster.${format}`);
  writeDump(dump, nodeCount, FORMATS[format]);
  writeFileSync(join(folder, "scenario.yaml"), `duration: 1h\nmanifests: [cluster.${format}]\n`);
  const options = { cwd: folder, encoding: "utf8", stdio: ["ignore", "ignore", "pipe", "pipe"] };
  const startedMs = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    ["--import", REPORT_USAGE, BIN, "validate", "scenario.yaml"],
    options,
  );
  const wallSeconds = (performance.now() - startedMs) / 1000;
  if (status !== 0) throw new Error(`validate ended with status ${status}:\n${output[2]}`);
  const usage = JSON.parse(output[3]);
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  const peakMegabytes = (usage.maxRSS * 1024) / 1e6;
  const budgetSeconds = (FORMATS[format].budgetSeconds * nodeCount) / FULL_NODES;
  return {
    name: `dump of ${nodeCount} nodes, ${format}`,
    fileMegabytes: Math.round(statSync(dump).size / 1e6),
    cpuSeconds: Number(cpuSeconds.toFixed(1)),
    wallSeconds: Number(wallSeconds.toFixed(1)),
    budgetSeconds,
    peakMegabytes: Math.round(peakMegabytes),
    // Wall time counts a busy machine's waits and processor time every thread, so an idle machine takes at most the lesser.
    withinBudget: Math.min(cpuSeconds, wallSeconds) <= budgetSeconds && peakMegabytes <= BUDGET_MEGABYTES,
  };
}

/** One row for each format and size. */
export function benchDump(nodeCounts = [FULL_NODES / 10, FULL_NODES]) {
  const folder = mkdtempSync(join(tmpdir(), "autoscale-sim-dump-"));
  try {
    return Object.keys(FORMATS).flatMap((format) => nodeCounts.map((count) => measureLoad(folder, format, count)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const rows = benchDump();
  console.table(rows);
  process.exitCode = rows.every((row) => row.withinBudget) ? 0 : 1;
}
