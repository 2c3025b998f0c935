import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { runProgram } from "../../src/cli/program.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "bin/simulate.js");

/** The tests may themselves run in CI or a terminal, which must not show in what the command prints. */
const PLAIN_ENV = { GITHUB_ACTIONS: "", GITHUB_STEP_SUMMARY: "", GITHUB_WORKSPACE: "", COLUMNS: "", NO_COLOR: "1" };

interface Surroundings {
  cwd?: string;
  env?: Record<string, string>;
}

function capture(stream: NodeJS.WriteStream) {
  const chunks: string[] = [];
  const spy = vi.spyOn(stream, "write").mockImplementation((chunk, done) => {
    chunks.push(String(chunk));
    if (typeof done === "function") (done as () => void)();
    return true;
  });
  return { text: () => chunks.join(""), restore: () => spy.mockRestore() };
}

/** Runs a command line in this process, from the source. Await one before starting the next. */
export async function runCli(args: string[], { cwd = ROOT, env = {} }: Surroundings = {}) {
  const earlierCwd = process.cwd();
  const [stdout, stderr] = [capture(process.stdout), capture(process.stderr)];
  for (const [name, value] of Object.entries({ ...PLAIN_ENV, ...env })) vi.stubEnv(name, value);
  process.chdir(cwd);
  try {
    await runProgram(args);
    return { status: Number(process.exitCode ?? 0), stdout: stdout.text(), stderr: stderr.text() };
  } finally {
    process.exitCode = undefined;
    process.chdir(earlierCwd);
    vi.unstubAllEnvs();
    stdout.restore();
    stderr.restore();
  }
}

/** Runs the built executable, for what needs a process of its own: worker threads, standard input. */
export function spawnCli(args: string[], { cwd = ROOT, env = {}, input = "" }: Surroundings & { input?: string } = {}) {
  const options = { cwd, env: { ...process.env, ...PLAIN_ENV, ...env }, maxBuffer: 2 ** 28 };
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, [BIN, ...args], options, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end(input);
  });
}

/** A folder that holds these files until the test ends. An object is written as JSON, which is also YAML. */
export function folderWith(files: Record<string, string | object>) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "autoscale-sim-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}
