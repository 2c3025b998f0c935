import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { folderWith, runCli } from "../support/cli.js";

const FREE_TEXT = "=1+1 <script>\"&' ]]> | `x` \u001b[2J\u0000\r\n::error::forged, 100%";
const ID = '=x<b>"&|,::y';

function surroundings() {
  const scenario = {
    name: FREE_TEXT,
    duration: "2m",
    workloads: [{ name: ID, replicas: { "0s": 1, "1m": 2 } }],
    expect: [{ name: FREE_TEXT, [`workloads.${ID}.replicas`]: 1 }],
  };
  const cwd = folderWith({ "a,b.yaml": scenario });
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: join(cwd, "summary.md"), COLUMNS: "40" };
  return { cwd, env, read: (file) => readFileSync(join(cwd, file), "utf8") };
}

const CONTROL = /[^\P{Cc}\n]/u;
const logCommands = (text) => text.split("\n").filter((line) => line.trimStart().startsWith("::"));

describe("names with markup, quotes, control characters, :: and a leading = stay text", () => {
  it("in the terminal", async () => {
    const { status, stdout } = await runCli(["a,b.yaml", "--every", "1m"], surroundings());
    expect([status, stdout]).toEqual([1, expect.stringContaining(ID)]);
    expect(stdout).not.toMatch(CONTROL);
    expect(logCommands(stdout)).toEqual([]);
  });

  it("in CSV", async () => {
    const { stdout } = await runCli(["a,b.yaml", "-o", "csv", "--signals", "*.replicas"], surroundings());
    expect(parse(stdout)[0]).toEqual(["time", `workloads.${ID}.replicas`]);
  });

  it("in annotations", async () => {
    const { stdout } = await runCli(["test", "."], surroundings());
    expect(stdout).not.toMatch(CONTROL);
    expect(logCommands(stdout)).toEqual([
      expect.stringMatching(/^::error file=a%2Cb.yaml,line=\d+,title=[^:,]*100%25[^:,]*::wanted/),
    ]);
  });

  it("in JUnit and the job summary", async () => {
    const place = surroundings();
    await runCli(["test", ".", "--junit", "junit.xml"], place);
    const [xml, markdown] = [place.read("junit.xml"), place.read("summary.md")];
    const openingTags = (text) => text.match(/(?<!\\)<\w+/g);
    expect(openingTags(xml)).toEqual(["<testsuites", "<testsuite", "<testcase", "<failure"]);
    expect(xml).not.toMatch(/&(?!(amp|lt|gt|quot|#39);)|]]>/);
    expect(openingTags(markdown)).toEqual(["<pre"]);
    expect(markdown.match(/^\| \*\*failed.*/m)[0].split(/(?<!\\)\|/)).toHaveLength(6);
    expect(xml + markdown).not.toMatch(CONTROL);
  });

  it("in a snapshot", async () => {
    const place = surroundings();
    await runCli(["test", ".", "-u"], place);
    const { scenarios } = JSON.parse((await runCli(["test", ".", "-o", "json"], place)).stdout);
    expect(scenarios).toMatchObject([{ name: FREE_TEXT, snapshot: { status: "matched" } }]);
  });
});
