// `npm run bench [-- SECTION...]`: prints the tables of docs/performance.md, and fails if a budget is missed.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { benchDump } from "./dump.js";
import { BIN, measure } from "./measure.js";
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

const startUpSeconds = (await fastestOf(5, ["--eval", ""])).seconds;
const unitSeconds = (await fastestOf(3, [here("yardstick.js")])).seconds - startUpSeconds;

function saved(scenario) {
  if (typeof scenario === "string") return scenario;
  const file = join(folder, "scenario.json");
  writeFileSync(file, JSON.stringify(scenario));
  return file;
}

async function quietRun(scenario, runs = 1) {
  const { seconds, megabytes } = await fastestOf(runs, [BIN, saved(scenario), "--quiet"]);
  return { seconds: seconds - startUpSeconds, megabytes };
}

async function budgetRow(name, scenario, { units: mostUnits, megabytes: mostMegabytes = Infinity, runs }) {
  const { seconds, megabytes } = await quietRun(scenario, runs);
  const units = seconds / unitSeconds;
  const withinBudget = units <= mostUnits && megabytes <= mostMegabytes;
  return {
    name,
    seconds: rounded(seconds),
    units: rounded(units),
    mostUnits,
    megabytes: Math.round(megabytes),
    mostMegabytes,
    withinBudget,
  };
}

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
  budgets: async () => [
    await budgetRow("a day of 1,000 nodes", fleet(1000), { units: 10, megabytes: 512, runs: 2 }),
    await budgetRow("a day of 5,000 nodes", fleet(5000), { units: 80, megabytes: 1024 }),
    await budgetRow("300,000 jobs in 30 days", runners(10_000, "30d"), { units: 20, megabytes: 512 }),
    await budgetRow("a day of Karpenter, 60 HPAs", karpenter(200), { units: 20, megabytes: 1024 }),
    await budgetRow("a day of Karpenter, 300 HPAs", karpenter(1000), { units: 200, megabytes: 1024 }),
    await budgetRow("a day of 1,000 queues", queues(1000), { units: 30, megabytes: 512 }),
    await budgetRow("a small scenario", here("../../scenarios/stuck-node.yaml"), { units: 0.3, runs: 5 }),
  ],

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
  console.log(`Node ${process.version} starts in ${rounded(startUpSeconds)} s. One unit is ${rounded(unitSeconds)} s.`);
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
