import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { folderWith, spawnCli } from "../../support/cli.js";
import { installPackage } from "../../support/installed-package.js";
import { FIXED, NODES, RANDOM, simulate, SPARES } from "./scenarios.js";

/** Four combinations, one of them invalid, on two seeds. */
const SWEEP = `sweep random.yaml --vary ${SPARES}=0,2,99,4 --seeds 2`;

async function saveShards(folder: string, sweep: string, count: number) {
  const files = [];
  for (let index = 0; index < count; index++) {
    const { stdout } = await simulate(folder, `${sweep} --shard ${index}/${count} -o json`);
    writeFileSync(join(folder, `${index}.json`), stdout);
    files.push(`${index}.json`);
  }
  return files;
}

describe("one sweep, however it is run", () => {
  it.each(["json", "table", "csv", "markdown"])("prints the same %s from three merged shards", async (format) => {
    const folder = folderWith({ "random.yaml": RANDOM });
    const files = await saveShards(folder, SWEEP, 3);
    const whole = await simulate(folder, `${SWEEP} -o ${format}`);
    expect(whole.stdout).toContain("99");
    expect(await simulate(folder, `merge -o ${format}`, ...files.reverse())).toEqual(whole);
  });

  it("merges from more shards than it has runs", async () => {
    const folder = folderWith({ "fixed.yaml": FIXED });
    const sweep = `sweep fixed.yaml --vary ${NODES}=1,2`;
    expect(await simulate(folder, "merge", ...(await saveShards(folder, sweep, 4)))).toEqual(
      await simulate(folder, sweep),
    );
  });

  it("prints the same on two workers, from the checkout and from the installed package", async () => {
    const cwd = folderWith({ "random.yaml": RANDOM });
    const { stdout } = await simulate(cwd, `${SWEEP} -o json`);
    const args = `${SWEEP} -o json --workers 2`.split(" ");
    const installed = installPackage();
    onTestFinished(installed.remove);
    expect(JSON.parse(stdout).runs).toHaveLength(8);
    expect((await spawnCli(args, { cwd })).stdout).toBe(stdout);
    expect(execFileSync(installed.bin, args, { cwd, encoding: "utf8" })).toBe(stdout);
  });
});

describe("simulate merge", () => {
  const FLAGS = `--vary ${NODES}=1..4`;

  /** Merges shard 0/2 with a second one, made by other flags or from other files, and then edited. */
  async function mergeWith({
    flags = `${FLAGS} --shard 1/2`,
    files = {},
    edit = (text: string) => text,
    first = FLAGS,
  }) {
    const shared = { "fixed.yaml": FIXED, "a.csv": "0,1\n3600,1\n", "b.csv": "0,2\n3600,2\n" };
    const [here, there] = [folderWith(shared), folderWith({ ...shared, ...files })];
    await saveShards(here, `sweep fixed.yaml ${first}`, 2);
    writeFileSync(join(here, "1.json"), edit((await simulate(there, `sweep fixed.yaml ${flags} -o json`)).stdout));
    return simulate(here, "merge 0.json 1.json");
  }

  const edited = (change) => ({
    edit(text: string) {
      const data = JSON.parse(text);
      change(data);
      return JSON.stringify(data);
    },
  });
  const files = "--vary series.rps.file=a.csv,b.csv";

  it.each([
    ["made in another folder", {}],
    ["from a scenario laid out otherwise", { files: { "fixed.yaml": `# A comment\n${JSON.stringify(FIXED)}` } }],
    [
      "saved by PowerShell",
      { edit: (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le") },
    ],
  ])("takes a shard %s", async (_, second) => {
    expect(await mergeWith(second)).toMatchObject({ status: 0, stderr: "" });
  });

  it.each([
    ["shard 0/2 is repeated", { flags: `${FLAGS} --shard 0/2` }],
    ["shard 1/2 is missing", { flags: `${FLAGS} --shard 0/2` }],
    ["not split in 2", { flags: `${FLAGS} --shard 1/3` }],
    ["its --vary flags differ", { flags: `--vary ${NODES}=1,2,3,5 --shard 1/2` }],
    ["its --seeds differs", { flags: `${FLAGS} --shard 1/2 --seeds 2` }],
    ["its scenario, data files or --set", { flags: `${FLAGS} --shard 1/2 --set seed=1` }],
    ["its scenario, data files or --set", { files: { "fixed.yaml": { ...FIXED, duration: "2h" } } }],
    [
      "its scenario, data files or --set",
      { first: files, flags: `${files} --shard 1/2`, files: { "b.csv": "0,3\n3600,2\n" } },
    ],
    ["another release", edited((data) => (data.sweep.release = "0.1.0"))],
    ["interrupted after 2 of its 2 runs", edited((data) => (data.interrupted = true))],
    ["should hold 2 runs, and holds 1", edited((data) => data.runs.pop())],
    ["not its own, at runs.0", edited((data) => data.runs.reverse())],
    ["damaged at runs.1.summary", edited((data) => (data.runs[1].summary.workloads = { web: null }))],
    ["version 2, and this release reads up to 1", edited((data) => data.version++)],
    ["not the result of a sweep", edited((data) => delete data.sweep)],
    ["not JSON", { edit: (text: string) => text.slice(0, 500) }],
    ["is empty", { edit: () => "" }],
  ])("refuses with: %s", async (message, second) => {
    expect(await mergeWith(second)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });
});
