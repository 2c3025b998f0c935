import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { simulate } from "../cli/experiments/scenarios.js";
import { folderWith, ROOT } from "../support/cli.js";

const GUIDES = join(ROOT, "scenarios/guides");
const squeezed = (text: string) => text.replace(/ +/g, " ");

function blocksOf(page: string) {
  const matches = readFileSync(join(ROOT, "docs", page), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...matches].map(([, language, text]) => ({ language, text: text!.replaceAll("\\\n", "").trim() }));
}

/** Runs lines of the form `simulate ARGS [> FILE]`, and gives the last one's result. */
async function runLines(folder: string, lines: readonly string[]) {
  let result = { status: NaN, stdout: "", stderr: "" };
  for (const line of lines) {
    const [command, file] = squeezed(line).replace("simulate ", "").split(/ >>? /);
    result = await simulate(folder, command!);
    expect(result.stderr).toMatch(/^(.*spot prices are typical.*\n)?$/);
    if (file) writeFileSync(join(folder, file), result.stdout);
  }
  return result;
}

describe.each(["guides.md", "planning.md", "sharding.md"])("docs/%s", (page) => {
  const blocks = blocksOf(page);
  const examples = blocks.flatMap(({ language, text }, place) => {
    const shown = blocks[place + 1]?.language === "text" ? blocks[place + 1]!.text : "";
    return language === "sh" && text.startsWith("simulate ") ? [[text, shown]] : [];
  });

  it.each(examples)("runs, and prints what is shown: %s", async (commands, shown) => {
    const folder = folderWith({});
    symlinkSync(join(ROOT, "scenarios"), join(folder, "scenarios"));
    const { status, stdout } = await runLines(folder, commands.split("\n"));
    expect(status).toBe(shown.startsWith("No combination") ? 1 : 0);
    for (const line of shown.split("\n")) expect(squeezed(stdout)).toContain(squeezed(line));
  });
});

describe("the recipes for shards", () => {
  const [job, workflow] = blocksOf("sharding.md")
    .filter(({ language }) => language === "yaml")
    .map(({ text }) => parse(text));

  /** Each pod or runner gets its own line; the scenario is cut short, as only the plumbing is on trial. */
  async function mergedRuns(lines: readonly string[]) {
    const folder = folderWith({ "scenario.yaml": { extends: [join(GUIDES, "nodes.yaml")], duration: "11m" } });
    const files = lines.map((line) => line.split(" > ")[1]);
    const { stdout } = await runLines(folder, [...lines, `simulate merge ${files.join(" ")} -o json`]);
    return JSON.parse(stdout).runs.filter(({ error }) => error === null);
  }

  it("split one whole sweep over the Job's indexes", async () => {
    const script = job.spec.template.spec.containers[0].command.at(-1);
    const line = script.replace(/^exec |"| --workers 2| 2> .*/g, "");
    const indexes = Array.from({ length: job.spec.completions }, (_, index) => index);
    const lines = indexes.map((index) => `${line.replace("$JOB_COMPLETION_INDEX", index)} > ${index}.json`);
    expect(await mergedRuns(lines)).toHaveLength(3 * 4);
  });

  it("split one whole sweep over the workflow's matrix", async () => {
    const { strategy, steps } = workflow.jobs.shard;
    const indexes = strategy.matrix.shard;
    const line = steps
      .find(({ run }) => run?.startsWith("simulate"))
      .run.replace("${{ strategy.job-total }}", indexes.length);
    expect(await mergedRuns(indexes.map((index) => line.replaceAll("${{ matrix.shard }}", index)))).toHaveLength(3 * 4);
  });
});
