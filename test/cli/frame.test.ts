import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import packageJson from "../../package.json";
import { reportError } from "../../src/cli/errors.js";
import { printAll } from "../../src/cli/streams.js";
import { terminalStyle } from "../../src/cli/terminal.js";
import { checkWritable, writeWholeFile } from "../../src/cli/write-file.js";
import { BIN, folderWith, ROOT, runCli } from "../support/cli.js";

const COMMANDS = readdirSync(join(ROOT, "src/cli/commands")).map((file) => file.replace(/\.ts$/, ""));
const EXAMPLE = "scenarios/lunch-rush.yaml";

describe("usage", () => {
  it("lists every command when given nothing", async () => {
    const { status, stdout } = await runCli([]);
    expect(status).toBe(0);
    for (const command of COMMANDS) expect(stdout).toMatch(new RegExp(`^  ${command} `, "m"));
  });

  it.each(COMMANDS)("ends the help of %s with an example", async (command) => {
    const { stdout } = await runCli([command, "--help"]);
    expect(stdout).toMatch(/\nExamples?:\n( .*\n)+$/);
  });

  it.each(COMMANDS)("has every flag of %s in the manual", async (command) => {
    const read = (page: string) => readFileSync(join(ROOT, "docs", page), "utf8");
    const ownPage = new RegExp(`\\[\`simulate ${command} .*?\`\\]\\((\\w+\\.md)`).exec(read("commands.md"))?.[1];
    const manual = read("commands.md") + (ownPage ? read(ownPage) : "");
    const flags = (await runCli([command, "--help"])).stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);
    expect(flags.filter((flag) => !manual.includes(flag))).toEqual([]);
  });

  it("prints its version", async () => {
    expect(await runCli(["--version"])).toEqual({ status: 0, stdout: `${packageJson.version}\n`, stderr: "" });
  });

  it.each([
    [["valdate", EXAMPLE], "Did you mean validate?"],
    [[EXAMPLE, "--quite"], "Did you mean --quiet?"],
    [[EXAMPLE, "--format", "xml"], "table, json, ndjson, csv"],
    [[EXAMPLE, "--set", "duration"], "PATH=VALUE"],
    [[EXAMPLE, "--from", "1:30"], "such as 90s"],
    [[EXAMPLE, "--from", "1m30"], "such as 90s"],
    [[EXAMPLE, "--from", "2h"], "after the run's end at 1h"],
    [[EXAMPLE, "--from", "5m", "--to", "60"], "after --to 1m"],
    [[EXAMPLE, "--every", "0"], "above 0s"],
    [[EXAMPLE, "--report", "scenarios"], "it is a folder"],
    [["run"], "missing required argument"],
    [["nowhere.yaml"], "nowhere.yaml"],
    [["test", "--run", "("], "Invalid regular expression"],
  ])("refuses %j with status 2", async (args, message) => {
    expect(await runCli(args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  it("gives a fault of ours a status of its own, and no stack", () => {
    const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    expect(reportError(new TypeError("boom"))).toBe(3);
    const text = write.mock.calls.join("");
    write.mockRestore();
    expect(text).toContain("boom");
    expect(text).not.toContain("frame.test");
  });
});

describe("output", () => {
  it("makes no more text while the reader is not taking any", async () => {
    let made = 0;
    function* pieces() {
      for (; made < 1000; made++) yield "x".repeat(1024);
    }
    const waiting = [];
    const write = vi.spyOn(process.stdout, "write").mockImplementation((_, done) => waiting.push(done) < 0);
    void printAll(pieces());
    await new Promise((resolve) => setImmediate(resolve));
    write.mockRestore();
    expect(waiting).toHaveLength(1);
    expect(made).toBeLessThan(100);
  });

  it("ends quietly when the pipe closes", async () => {
    const child = spawn(process.execPath, [BIN, EXAMPLE, "--all-ticks", "--set", "duration=30d"], { cwd: ROOT });
    let stderr = "";
    child.stderr.on("data", (chunk) => (stderr += chunk));
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await once(child, "close")).toEqual([0, null]);
    expect(stderr).toBe("");
  });

  it.each([
    [true, "", true],
    [true, "1", false],
    [false, "", false],
  ])("on a terminal: %s, with NO_COLOR=%s, has colour: %s", (isTTY, noColor, coloured) => {
    vi.stubEnv("NO_COLOR", noColor);
    vi.stubEnv("TERM", "xterm");
    const { paint } = terminalStyle({ isTTY, columns: 80 });
    vi.unstubAllEnvs();
    expect(paint.red("x") !== "x").toBe(coloured);
  });
});

describe("writing a file", () => {
  it("leaves the old one whole, and nothing else behind, after a failure half-way", async () => {
    const folder = folderWith({ "a.txt": "old" });
    function* failing() {
      yield "new";
      throw new Error("crash");
    }
    await expect(writeWholeFile(join(folder, "a.txt"), failing())).rejects.toThrow("crash");
    expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("old");
    expect(readdirSync(folder)).toEqual(["a.txt"]);
  });

  it("writes through a link", async () => {
    const folder = folderWith({ "a.txt": "old" });
    symlinkSync("a.txt", join(folder, "link.txt"));
    await writeWholeFile(join(folder, "link.txt"), "new");
    expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("new");
  });

  it("is refused where a flag has swallowed the scenario's name", async () => {
    const cwd = folderWith({ "scenarios/a.yaml": "duration: 1m" });
    expect((await runCli(["test", "--junit", "scenarios/a.yaml"], { cwd })).status).toBe(2);
    expect(readFileSync(join(cwd, "scenarios/a.yaml"), "utf8")).toBe("duration: 1m");
  });

  it("is refused beforehand under a file", async () => {
    const folder = folderWith({ "a.txt": "old" });
    await expect(checkWritable(join(folder, "a.txt/b/c.txt"))).rejects.toThrow("a.txt is not a folder");
  });
});
