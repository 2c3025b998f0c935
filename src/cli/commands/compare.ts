import type { Command } from "commander";
import { keepDecisions } from "../../analysis/decision-log.js";
import { evaluateScenario } from "../../analysis/evaluate.js";
import { watchForFindings } from "../../analysis/findings/diagnosis.js";
import { locateWarnings } from "../../analysis/located.js";
import { compare, type Comparison, runFurtherSeeds, type Variant } from "../../experiments/compare.js";
import { dependsOnSeed } from "../../experiments/randomness.js";
import type { Override } from "../../input/sources.js";
import { formatDuration } from "../../model/duration.js";
import { LIMITS } from "../../model/limits.js";
import type { Scenario } from "../../model/scenario.js";
import { renderDocument } from "../../output/document.js";
import { comparisonJson } from "../../output/experiments/comparison-json.js";
import { comparisonDocument, describeVariant, letterOf } from "../../output/experiments/comparison.js";
import { ONE_SEED_NOTE, seedsNote } from "../../output/experiments/phrases.js";
import type { ReportedRun } from "../../output/report/inputs.js";
import { usageError } from "../errors.js";
import { countWorkers, type ManyRunOptions, seedsOption, styleFor, workersOption } from "../experiments/options.js";
import { withRunner } from "../experiments/runner.js";
import { formatOption, helpExample, setOption } from "../options.js";
import { recordForReport, writeComparisonReport } from "../report-file.js";
import { type OpenScenario, withScenario } from "../scenario-file.js";
import { printJson, printLines, printWarnings } from "../streams.js";
import { checkWritable } from "../write-file.js";

interface CompareOptions extends ManyRunOptions {
  report?: string;
}

type Side = Pick<Variant, "file" | "set">;
type PlayedVariant = Variant & { scenario: Scenario; reported: ReportedRun | null };

function sidesOf(files: readonly string[], set: readonly Override[]): Side[] {
  const [file = "", second] = files;
  if (second !== undefined) return files.map((each) => ({ file: each, set }));
  if (set.length === 0)
    throw usageError("there is nothing to compare with. Name a second scenario, or add --set PATH=VALUE.");
  return [
    { file, set: [] },
    { file, set },
  ];
}

async function play(opened: OpenScenario, side: Side, options: CompareOptions): Promise<PlayedVariant> {
  const { scenario, locate } = opened;
  if (options.report !== undefined) await checkWritable(options.report);
  const { plan: log, decisions } = keepDecisions();
  const extras =
    options.report === undefined ? null : { recording: recordForReport(scenario), watch: watchForFindings(scenario) };
  const evaluation = evaluateScenario(scenario, log, ...(extras ? [extras.recording.plan, extras.watch.plan] : []));
  const runWarnings = locateWarnings(evaluation.run, locate);
  printWarnings(runWarnings);
  const warnings = [...opened.warnings, ...runWarnings];
  const runs = options.seeds - 1;
  const workload = { label: "compare", sources: opened.sources, workers: countWorkers(options, runs), runs, warnings };
  const furtherRuns = await withRunner(workload, undefined, (runTrials) =>
    runFurtherSeeds(side, options.seeds, runTrials),
  );
  const reported = extras && {
    recording: extras.recording,
    evaluation,
    findings: extras.watch.finish(evaluation.run),
    warnings,
  };
  return {
    ...side,
    scenario,
    seed: scenario.seed,
    currency: scenario.currency,
    evaluation,
    decisions,
    furtherRuns,
    reported,
  };
}

/** What would make a difference mean less than it seems to. */
function notesOn(scenarios: readonly Scenario[], seeds: number): string[] {
  const isRandom = scenarios.some(dependsOnSeed);
  const spans = scenarios.map(({ durationMs, measureFromMs }) => formatDuration(durationMs - measureFromMs));
  return [
    new Set(spans).size > 1 && `The figures cover different lengths of time: ${spans.join(", ")}.`,
    isRandom &&
      new Set(scenarios.map(({ seed }) => seed)).size > 1 &&
      "The scenarios state different seeds, so they face different loads.",
    seeds > 1 ? seedsNote(seeds) : isRandom && ONE_SEED_NOTE,
  ].filter((note) => note !== false);
}

function writeReport(
  file: string,
  variants: readonly PlayedVariant[],
  { divergences, seeds }: Comparison,
  notes: readonly string[],
): Promise<void> {
  const runs = variants.flatMap(({ reported, ...variant }, place) => {
    const label = `${letterOf(place)}: ${describeVariant(variant)}`;
    return reported ? [{ ...reported, label, partsAtMs: divergences[place - 1]?.atMs ?? null }] : [];
  });
  const firstSeedOnly = `This page shows the first of ${seeds} seeds.`;
  return writeComparisonReport(file, {
    runs,
    notes: notes.map((note) => (note === seedsNote(seeds) ? firstSeedOnly : note)),
  });
}

async function compareScenarios(files: string[], options: CompareOptions): Promise<void> {
  const { set = [], seeds, format, report } = options;
  const sides = sidesOf(files, set);
  if (sides.length * seeds > LIMITS.sweepRuns)
    throw usageError(`--seeds ${seeds} would pass the limit of ${LIMITS.sweepRuns} runs.`);

  const variants: PlayedVariant[] = [];
  for (const side of sides)
    variants.push(await withScenario(side.file, { set: [...side.set] }, (opened) => play(opened, side, options)));
  const comparison = compare(variants);
  const notes = notesOn(
    variants.map(({ scenario }) => scenario),
    comparison.seeds,
  );
  try {
    if (report !== undefined) await writeReport(report, variants, comparison, notes);
  } finally {
    if (format === "json") await printJson(comparisonJson(comparison));
    else await printLines(renderDocument(comparisonDocument(comparison, notes), styleFor(format)));
  }
}

export function define(program: Command): void {
  program
    .command("compare")
    .description("put scenarios side by side, and find the first decision at which they part")
    .argument("<FILE...>", "the baseline, then the others; with one file, --set makes the second")
    .addOption(setOption())
    .addOption(seedsOption())
    .addOption(workersOption())
    .addOption(formatOption("markdown"))
    .option("--report <FILE.html>", "also write a page with the runs overlaid")
    .addHelpText(
      "after",
      helpExample(
        "simulate compare today.yaml proposed.yaml --format markdown",
        "simulate compare scenario.yaml --set workloads.web.hpa.maxReplicas=40",
      ),
    )
    .action(compareScenarios);
}
