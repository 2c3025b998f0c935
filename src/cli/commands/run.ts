import type { Command } from "commander";
import { formatDiagnostic } from "../../model/diagnostics.js";
import type { RecordingPlan } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { printable } from "../../output/escape.js";
import { describeExpectation } from "../../output/expectation-wording.js";
import { decisionJson } from "../../output/json/decision.js";
import { runJsonPieces, type RunOutcome } from "../../output/json/run.js";
import { signalsCsv } from "../../output/signals-csv.js";
import { sparklinePlan } from "../../output/terminal/summary-sections.js";
import { collect, formatOption, helpExample, parseTimeMs, setOption, type SetOptions } from "../options.js";
import { type Playback, startPlayback } from "../run/playback.js";
import { idleFlagWarnings, select, type Selection, type SelectionOptions } from "../run/selection.js";
import { tableLines } from "../run/table.js";
import { type OpenScenario, withScenario } from "../scenario-file.js";
import { printAll, printError, printWarnings } from "../streams.js";
import { checkWritable } from "../write-file.js";

interface RunOptions extends SetOptions, SelectionOptions {
  report?: string;
}

function* outputPieces(
  format: RunOptions["format"],
  opened: OpenScenario,
  playback: Playback,
  selection: Selection,
): Generator<string> {
  switch (format) {
    case "table":
      for (const line of tableLines(opened, playback, selection)) yield `${line}\n`;
      return;
    case "ndjson":
      for (const decision of playback.decisions) yield `${JSON.stringify(decisionJson(decision))}\n`;
      return;
    case "json":
      return yield* runJsonPieces(opened.scenario, playback.decisions, playback.finish);
    case "csv":
      return yield* signalsCsv(playback.finish().signals, selection.sampling);
  }
}

interface Reporter {
  plan: RecordingPlan;
  write(outcome: RunOutcome): Promise<void>;
}

/** The report's code is loaded only when one is asked for. */
async function reporterFor(file: string, scenario: Scenario, { set }: SetOptions): Promise<Reporter> {
  const { recordForReport, writeRunReport } = await import("../report-file.js");
  const recording = recordForReport(scenario);
  return {
    plan: recording.plan,
    async write({ evaluation, findings, warnings }) {
      await writeRunReport(file, { ...recording.finish(evaluation), findings, warnings, set });
      printError(`Wrote the report to ${file}`);
    },
  };
}

async function run(opened: OpenScenario, options: RunOptions): Promise<void> {
  const { scenario, locate } = opened;
  const { format, report } = options;
  if (report !== undefined) await checkWritable(report);
  const selection = select(options, scenario);
  printWarnings(idleFlagWarnings(options, scenario).map((message) => ({ position: null, message })));
  const reporter = report === undefined ? null : await reporterFor(report, scenario, options);
  const playback = startPlayback(
    opened,
    selection,
    format === "table" ? sparklinePlan(scenario) : {},
    reporter?.plan ?? {},
  );
  await printAll(outputPieces(format, opened, playback, selection));

  const outcome = playback.finish();
  // These two formats have no place for a verdict, and an exit status of 1 needs its reason.
  if (format === "ndjson" || format === "csv") {
    for (const result of outcome.evaluation.expectations.filter(({ passed }) => !passed)) {
      printError(formatDiagnostic({ position: locate(result.path), message: printable(describeExpectation(result)) }));
    }
  }
  await reporter?.write(outcome);
}

export function define(program: Command): void {
  program
    .command("run")
    .description("play a scenario and show each decision with its reason (the default command)")
    .argument("<FILE>", "the scenario")
    .addOption(setOption())
    .addOption(formatOption("ndjson", "csv"))
    .option("--all-ticks", "also show the decisions that changed nothing")
    .option("--every <PERIOD>", "add rows of state this often; in CSV, the time between rows", parseTimeMs)
    .option("--only <GLOB>", "show only these subjects, such as web or 'nodes.*' (repeatable)", collect)
    .option("--from <TIME>", "show nothing before this time", parseTimeMs)
    .option("--to <TIME>", "show nothing after this time", parseTimeMs)
    .option("-q, --quiet", "leave out the timeline")
    .option("--signals <GLOB>", "the signals for JSON, CSV and --every (repeatable)", collect)
    .option("--report <FILE.html>", "also write an HTML report")
    .addHelpText("after", helpExample("simulate scenario.yaml --set workloads.web.hpa.maxReplicas=40 --only web"))
    .action((file: string, options: RunOptions) => withScenario(file, options, (opened) => run(opened, options)));
}
