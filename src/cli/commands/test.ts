import { statSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { dirname, parse, relative, sep } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { snapshotFileOf } from "../../analysis/snapshots/location.js";
import { type Candidate, discoverSuite } from "../../analysis/suite/discover.js";
import type { ScenarioTest } from "../../analysis/suite/test-scenario.js";
import { openPool, usefulWorkers } from "../../experiments/pool.js";
import { isWithin, noteRead, realPath } from "../../input/data/files-read.js";
import { formatDiagnostic, InputError } from "../../model/diagnostics.js";
import { annotationLines, jobSummary } from "../../output/suite/github.js";
import { suiteJson } from "../../output/suite/json.js";
import { junitXml } from "../../output/suite/junit.js";
import { hasPassed, ORPHAN_ADVICE, type SuiteOutcome } from "../../output/suite/outcome.js";
import { suiteLines } from "../../output/suite/table.js";
import { messageOf } from "../errors.js";
import { EXIT_STATUS, markFailed } from "../exit-status.js";
import { keepHeapsSmall } from "../experiments/runner.js";
import { formatOption, helpExample, parseCount, setOption, type SetOptions } from "../options.js";
import { startProgress } from "../progress.js";
import { printError, printJson, printLines, printWarnings } from "../streams.js";
import { terminalStyle } from "../terminal.js";
import { checkWritable, writeWholeFile } from "../write-file.js";

/** Starting threads takes about as long as playing this many small scenarios. */
const FEW_SCENARIOS = 20;

interface TestOptions extends SetOptions {
  format: "table" | "json";
  update?: boolean;
  junit?: string;
  run?: RegExp;
  workers?: number;
}

function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}.`);
  }
}

function defaultWorkers(candidates: readonly Candidate[]): number {
  const isSmall = candidates.length <= FEW_SCENARIOS && candidates.filter(({ looksQuick }) => !looksQuick).length < 2;
  return isSmall ? 0 : availableParallelism();
}

/** The working directory, and any place outside it that the command line names. A link inside it opens nothing. */
function openFolders(paths: readonly string[]): string[] {
  const elsewhere = paths.filter((path) => !isWithin(".", path));
  return [".", ...elsewhere.map((path) => (statSync(path).isDirectory() ? path : dirname(path)))].map(realPath);
}

/** A snapshot that cannot be written fails its scenario alone. */
async function withSnapshotWritten(test: ScenarioTest, folders: readonly string[]): Promise<ScenarioTest> {
  if (test.snapshot.status !== "written") return test;
  const own = dirname(test.file);
  try {
    await writeWholeFile(
      snapshotFileOf(test.file),
      test.snapshot.text,
      folders.some((folder) => isWithin(folder, realPath(own))) ? own : ".",
    );
    return test;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...test, status: "invalid", errors: error.diagnostics, snapshot: { status: "none" } };
  }
}

async function runTests(
  candidates: readonly Candidate[],
  paths: readonly string[],
  options: TestOptions,
): Promise<ScenarioTest[]> {
  const workers = usefulWorkers(options.workers ?? defaultWorkers(candidates), candidates.length);
  const settings = { overrides: options.set ?? [], update: options.update ?? false, openFolders: openFolders(paths) };
  keepHeapsSmall();
  const pool = await openPool("scenarioTest", settings, { workers });
  const progress = startProgress("Testing");
  const tests: ScenarioTest[] = [];
  try {
    for await (const [, test] of pool.run(candidates)) {
      tests.push(await withSnapshotWritten(test, settings.openFolders));
      progress.update(tests.length / candidates.length, `${tests.length} of ${candidates.length}`);
    }
  } finally {
    progress.stop();
    await pool.close();
  }
  return tests;
}

function warnAbout({ tests, orphans }: SuiteOutcome): void {
  // Scenarios that share a base or a manifest share its warnings.
  const warnings = new Map(
    tests.flatMap((test) => test.warnings).map((warning) => [formatDiagnostic(warning), warning]),
  );
  printWarnings([...warnings.values(), ...orphans.map((file) => ({ position: { file }, message: ORPHAN_ADVICE }))]);
}

async function tellGitHub(outcome: SuiteOutcome, format: TestOptions["format"]): Promise<void> {
  const { GITHUB_WORKSPACE: checkout, GITHUB_STEP_SUMMARY: summaryFile } = process.env;
  if (summaryFile) {
    await appendFile(summaryFile, jobSummary(outcome)).catch((error: unknown) =>
      printWarnings([{ position: null, message: `cannot write the job summary: ${messageOf(error)}` }]),
    );
  }
  const lines = annotationLines(outcome, (file) => relative(checkout || ".", file).replaceAll(sep, "/"));
  // The runner reads commands from both streams, and JSON must stay whole.
  if (format === "json") process.stderr.write(lines.map((line) => `${line}\n`).join(""));
  else await printLines(lines);
}

function adviceOnNothing(paths: readonly string[], pattern: RegExp | undefined): string {
  const where = `No scenario found in ${paths.join(", ")}`;
  if (pattern) return `${where} whose file or name matches ${pattern.source}. Change --run, or leave it out.`;
  return `${where}. Name a scenario file or a folder that holds some, or write a first one with simulate init.`;
}

async function test(paths: readonly string[], options: TestOptions): Promise<void> {
  if (options.junit !== undefined) await checkWritable(options.junit);
  const { candidates, others, orphans } = await discoverSuite(paths);
  const picked = candidates.filter(({ file, name }) =>
    [file, parse(file).name, name ?? file].some((text) => options.run?.test(text) ?? true),
  );
  const results = await runTests(picked, paths, options);
  const bases = results.filter(({ status }) => status === "base").map(({ file }) => file);
  const outcome = { tests: results.filter(({ status }) => status !== "base"), skipped: [...bases, ...others], orphans };

  if (!hasPassed(outcome)) markFailed();
  if (results.some(({ status }) => status === "invalid")) process.exitCode = EXIT_STATUS.badInput;
  if (results.some(({ died }) => died)) process.exitCode = EXIT_STATUS.unexpected;
  try {
    for (const { filesRead } of results) filesRead.forEach(noteRead);
    if (options.junit !== undefined) await writeWholeFile(options.junit, junitXml(outcome));
  } finally {
    warnAbout(outcome);
    if (process.env.GITHUB_ACTIONS === "true") await tellGitHub(outcome, options.format);
    await (options.format === "json"
      ? printJson(suiteJson(outcome))
      : printLines(suiteLines(outcome, terminalStyle())));
  }
  if (outcome.tests.length === 0) printError(adviceOnNothing(paths, options.run));
}

export function define(program: Command): void {
  program
    .command("test")
    .description("hold scenarios against their expectations and snapshots")
    .argument("[PATH...]", "scenario files, or folders to search", ["scenarios"])
    .option("-u, --update", "write __snapshots__/NAME.snap beside each scenario")
    .option("--run <REGEX>", "only the scenarios whose file or name matches", parsePattern)
    .option("--junit <FILE>", "also write the results as JUnit XML")
    .option("--workers <N>", "threads to use (default: all cores, unless the suite is small)", parseCount)
    .addOption(setOption())
    .addOption(formatOption())
    .addHelpText("after", helpExample("simulate test scenarios/ --junit results.xml"))
    .action(test);
}
