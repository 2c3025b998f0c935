import type { Command } from "commander";
import { compare, playSide, type Comparison, type Side, type Variant } from "../../experiments/compare.js";
import { dependsOnSeed } from "../../experiments/randomness.js";
import type { Override } from "../../input/sources.js";
import { formatDiagnostic, usageError } from "../../model/diagnostics.js";
import { formatDuration } from "../../model/duration.js";
import { LIMITS } from "../../model/limits.js";
import { renderDocument } from "../../output/document.js";
import { comparisonDocument, describeVariant, letterOf } from "../../output/experiments/comparison.js";
import { comparisonJson } from "../../output/experiments/comparison-json.js";
import { ONE_SEED_NOTE, seedsNote } from "../../output/experiments/phrases.js";
import { DecisionSample } from "../../output/report/decision-sample.js";
import { countWorkers, seedsOption, styleFor, workersOption, type ManyRunOptions } from "../experiments/options.js";
import { withRunner } from "../experiments/runner.js";
import { formatOption, helpExample, setOption } from "../options.js";
import { writeComparisonReport } from "../report-file.js";
import { withScenario } from "../scenario-file.js";
import { printJson, printLines, printWarnings } from "../streams.js";
import { checkWritable } from "../write-file.js";

interface CompareOptions extends ManyRunOptions {
  report?: string;
}

type Named = Pick<Side, "file" | "set">;

function sidesOf(files: readonly string[], set: readonly Override[]): Named[] {
  const [file = "", second] = files;
  if (second !== undefined) return files.map((each) => ({ file: each, set }));
  if (set.length === 0)
    throw usageError("there is nothing to compare with. Name a second scenario, or add --set PATH=VALUE.");
  return [
    { file, set: [] },
    { file, set },
  ];
}

function play({ file, set }: Named, options: CompareOptions, warn: typeof printWarnings): Promise<Variant | null> {
  const { seeds, report } = options;
  return withScenario(
    file,
    { set: [...set] },
    async ({ sources, scenario, warnings, locate }) => {
      if (report !== undefined) await checkWritable(report);
      const keeps = report === undefined ? "run" : "report";
      const workload = {
        label: "compare",
        file,
        sources,
        workers: countWorkers(options, seeds),
        runs: seeds,
        warnings,
      };
      return withRunner(workload, undefined, (runTrials) =>
        playSide({ file, set, scenario }, { seeds, keeps, locate }, runTrials),
      );
    },
    warn,
  );
}

/** The sides mostly share their files, and so their warnings. */
function warningOnce(): typeof printWarnings {
  const said = new Set<string>();
  return (warnings) => {
    printWarnings(warnings.filter((warning) => !said.has(formatDiagnostic(warning))));
    for (const warning of warnings) said.add(formatDiagnostic(warning));
  };
}

/** What would make a difference mean less than it seems to. */
function notesOn({ variants, seeds }: Comparison): string[] {
  const scenarios = variants.map(({ scenario }) => scenario);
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
  { variants, divergences, seeds }: Comparison,
  notes: readonly string[],
): Promise<void> {
  const runs = variants.map((variant, place) => {
    const { scenario, evaluation, findings, warnings } = variant;
    const decisions = new DecisionSample();
    for (const decision of variant.decisions) decisions.add(decision);
    const label = `${letterOf(place)}: ${describeVariant(variant)}`;
    return {
      scenario,
      evaluation,
      findings,
      warnings,
      decisions,
      label,
      partsAtMs: divergences[place - 1]?.atMs ?? null,
    };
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

  const variants: Variant[] = [];
  const losses: string[] = [];
  const warn = warningOnce();
  for (const side of sides) {
    const variant = await play(side, options, warn);
    if (variant) variants.push(variant);
    else losses.push(`${describeVariant(side)} did not finish, and is left out.`);
  }
  if (variants.length === 0) return;
  const comparison = compare(variants);
  const notes = [...losses, ...notesOn(comparison)];
  try {
    if (report !== undefined) await writeReport(report, comparison, notes);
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
