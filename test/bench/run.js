// `npm run bench [-- SECTION...]`: prints the tables of docs/performance.md, and fails if a budget is missed.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { benchDump } from "./dump.js";
import { BIN, measure } from "./measure.js";
import { buildRelease } from "./release.js";
import { distinct, fleet, HARD_CASES, karpenter, queues, rollouts, runners } from "./scenarios.js";
import { benchSweep } from "./sweep.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "autoscale-sim-bench-"));
const rounded = (value) => Number(value.toPrecision(3));

async function fastestOf(runs, args) {
  const results = [];
  while (results.length < runs) results.push(await measure(args));
  return results.reduce((best, result) => (result.seconds < best.seconds ? result : best));
}

function saved(scenario, name = "scenario.json") {
  if (typeof scenario === "string") return scenario;
  const file = join(folder, name);
  writeFileSync(file, JSON.stringify(scenario));
  return file;
}

const quietRun = (scenario, runs = 1) => fastestOf(runs, [BIN, saved(scenario), "--quiet"]);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The release runs `against`. The two take turns, since a machine's speed drifts. */
async function budgetRow(release, { name, scenario, against = scenario, mostTimes, mostMegabytes, turns = 5 }) {
  const [ourFile, theirFile] = [saved(scenario), saved(against, "against.json")];
  const [theirs, ours] = [[], []];
  while (ours.length < turns) {
    theirs.push(await measure([release, theirFile, "--quiet"]));
    ours.push(await measure([BIN, ourFile, "--quiet"]));
  }
  const [releaseSeconds, seconds] = [theirs, ours].map((runs) => median(runs.map((run) => run.seconds)));
  const megabytes = Math.round(Math.max(...ours.map((run) => run.megabytes)));
  const times = seconds / releaseSeconds;
  return {
    name,
    releaseSeconds: rounded(releaseSeconds),
    seconds: rounded(seconds),
    times: rounded(times),
    mostTimes,
    megabytes,
    mostMegabytes,
    withinBudget: times <= mostTimes && megabytes <= mostMegabytes,
  };
}

const against = fleet(1000);
const BUDGETS = [
  { name: "a day of 1,000 nodes", scenario: against, mostTimes: 1, mostMegabytes: 512 },
  { name: "a day of 5,000 nodes", scenario: fleet(5000), mostTimes: 0.7, mostMegabytes: 1024, turns: 3 },
  { name: "300,000 jobs in 30 days", scenario: runners(10_000, "30d"), mostTimes: 1, mostMegabytes: 512 },
  { name: "a day of Karpenter, 60 HPAs", scenario: karpenter(200), against, mostTimes: 2, mostMegabytes: 1024 },
  {
    name: "a day of Karpenter, 300 HPAs",
    scenario: karpenter(1000),
    against,
    mostTimes: 20,
    mostMegabytes: 1024,
    turns: 3,
  },
  { name: "a day of 1,000 queues", scenario: queues(1000), against, mostTimes: 3, mostMegabytes: 512 },
];

async function growthRow(name, small, large, { mostTime, mostMemory = Infinity }) {
  const [before, after] = [await quietRun(small, 2), await quietRun(large)];
  const [time, memory] = [after.seconds / before.seconds, after.megabytes / before.megabytes];
  const withinBudget = time <= mostTime && memory <= mostMemory;
  return {
    name,
    aTenth: rounded(before.seconds),
    seconds: rounded(after.seconds),
    time: rounded(time),
    memory: rounded(memory),
    withinBudget,
  };
}

async function inTurn(items, row) {
  const rows = [];
  for (const item of items) rows.push(await row(item));
  return rows;
}

const SECTIONS = {
  budgets: () => {
    const release = buildRelease(folder);
    return inTurn(BUDGETS, (budget) => budgetRow(release, budget));
  },

  small: async () => {
    const { seconds, megabytes } = await quietRun(here("../../scenarios/stuck-node.yaml"), 5);
    return [{ name: "a small scenario", seconds: rounded(seconds), megabytes: Math.round(megabytes) }];
  },

  growth: async () => [
    await growthRow("10 days of 200 nodes", fleet(200), fleet(200, "10d"), { mostTime: 12, mostMemory: 2 }),
    await growthRow("5,000 distinct workloads", distinct(500), distinct(5000), { mostTime: 10 }),
    await growthRow("60 days of rollouts", rollouts("6d"), rollouts("60d"), { mostTime: 10, mostMemory: 1.5 }),
    ...(await inTurn(HARD_CASES, ({ name, size, scenario }) =>
      growthRow(`${name}: ${size}`, scenario(size / 10), scenario(size), { mostTime: 12 }),
    )),
  ],

  report: async () => {
    const args = [BIN, saved(fleet(30, "90d")), "--quiet"];
    const [without, { megabytes }] = [
      await measure(args),
      await measure([...args, "--report", join(folder, "report.html")]),
    ];
    return [
      {
        name: "90 days of 30 nodes",
        megabytesWithout: Math.round(without.megabytes),
        megabytes: Math.round(megabytes),
        withinBudget: megabytes <= 2 * without.megabytes,
      },
    ];
  },
  pipes: () =>
    inTurn(["table", "json"], async (format) => {
      const { seconds, megabytes, output } = await measure([BIN, saved(fleet(1000)), "--format", format], {
        bytesPerSecond: 2e6,
      });
      const outputMegabytes = rounded(output.length / 2 ** 20);
      return {
        name: `${format} of 1,000 nodes at 2 MB/s`,
        outputMegabytes,
        seconds: rounded(seconds),
        megabytes: Math.round(megabytes),
        withinBudget: megabytes <= 512,
      };
    }),

  naive: async () => {
    const outfile = join(folder, "in-process.mjs");
    const banner = {
      js: 'import{createRequire as requireFrom}from"node:module";const require=requireFrom(import.meta.url);',
    };
    await build({
      entryPoints: [here("in-process.js")],
      outfile,
      bundle: true,
      platform: "node",
      format: "esm",
      banner,
    });
    const cases = [
      ["a day of 30 nodes", fleet(30)],
      ["10,000 jobs in a day", runners(10_000, "1d")],
      ...HARD_CASES.map(({ name, size, scenario }) => [`${name}: ${size / 25}`, scenario(size / 25)]),
    ];
    return inTurn(cases, async ([name, scenario]) => {
      const { fast, naive } = JSON.parse((await measure([outfile, saved(scenario)])).output);
      return { name, naiveSeconds: rounded(naive), seconds: rounded(fast), times: rounded(naive / fast) };
    });
  },

  dump: benchDump,
  sweep: benchSweep,
};

try {
  console.log(`Node ${process.version}`);
  const chosen = process.argv.slice(2);
  for (const name of chosen.length > 0 ? chosen : Object.keys(SECTIONS)) {
    if (!Object.hasOwn(SECTIONS, name)) throw new Error(`"${name}" is none of ${Object.keys(SECTIONS).join(", ")}`);
    const rows = await SECTIONS[name]();
    console.log(`\n${name}`);
    console.table(rows);
    if (rows.some((row) => row.withinBudget === false)) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
