// Times the loading of a large cluster dump.
import { closeSync, mkdtempSync, openSync, rmSync, statSync, writeFileSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import yaml from "js-yaml";
import { clusterObjects } from "./dump-objects.js";
import { BIN, measure } from "./measure.js";

const FULL_NODES = 1000;
const BUDGET_MEGABYTES = 1000;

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

async function measureLoad(folder, format, nodeCount) {
  const dump = join(folder, `cluster.${format}`);
  writeDump(dump, nodeCount, FORMATS[format]);
  writeFileSync(join(folder, "scenario.yaml"), `duration: 1h\nmanifests: [cluster.${format}]\n`);
  const { seconds, megabytes } = await measure([BIN, "validate", "scenario.yaml"], { cwd: folder });
  const mostSeconds = (FORMATS[format].budgetSeconds * nodeCount) / FULL_NODES;
  return {
    name: `dump of ${nodeCount} nodes, ${format}`,
    fileMegabytes: Math.round(statSync(dump).size / 1e6),
    seconds: Number(seconds.toFixed(1)),
    mostSeconds,
    megabytes: Math.round(megabytes),
    withinBudget: seconds <= mostSeconds && megabytes <= BUDGET_MEGABYTES,
  };
}

/** Every change that `advise` draws up for a dump, each in a run of its own. */
async function measureAdvice(folder, nodeCount) {
  writeDump(join(folder, "cluster.json"), nodeCount, FORMATS.json);
  writeFileSync(join(folder, "scenario.yaml"), "duration: 1h\nmanifests: [cluster.json]\n");
  const { seconds, megabytes } = await measure([BIN, "advise", "scenario.yaml"], { cwd: folder });
  return {
    name: `advise on a dump of ${nodeCount} nodes`,
    seconds: Number(seconds.toFixed(1)),
    mostSeconds: 60,
    megabytes: Math.round(megabytes),
    withinBudget: seconds <= 60,
  };
}

/** One row for each format and size. */
export async function benchDump() {
  const folder = mkdtempSync(join(tmpdir(), "autoscale-sim-dump-"));
  try {
    const rows = [];
    for (const format of Object.keys(FORMATS)) {
      for (const nodes of [FULL_NODES / 10, FULL_NODES]) rows.push(await measureLoad(folder, format, nodes));
    }
    return [...rows, await measureAdvice(folder, 200)];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
