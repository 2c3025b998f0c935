import { type Command, Option } from "commander";
import { parseAxes } from "../../experiments/axis.js";
import { chooseColumns, type ColumnChoices } from "../../experiments/columns.js";
import { Grid } from "../../experiments/grid.js";
import type { Answer } from "../../experiments/optimize/answer.js";
import { type Direction, findObjective } from "../../experiments/optimize/objective.js";
import { chooseStrategy, DEFAULT_BUDGET, optimize, type Question } from "../../experiments/optimize/optimize.js";
import { dependsOnSeed } from "../../experiments/randomness.js";
import { hasExpectations, movesTo, openStudy, type Study, trialsOf } from "../../experiments/study.js";
import type { RunTrials, TrialResult } from "../../experiments/trial.js";
import { usageError } from "../../model/diagnostics.js";
import { renderDocument } from "../../output/document.js";
import { optimizationJson } from "../../output/experiments/optimization-json.js";
import { optimizationDocument } from "../../output/experiments/optimization.js";
import { markFailed } from "../exit-status.js";
import {
  countWorkers,
  type ManyRunOptions,
  seedsOption,
  showOption,
  styleFor,
  varyOption,
  workersOption,
} from "../experiments/options.js";
import { withRunner } from "../experiments/runner.js";
import { formatOption, helpExample, parseCount, setOption } from "../options.js";
import { untilInterrupted } from "../stop-signals.js";
import { printJson, printLines, printWarnings } from "../streams.js";

interface OptimizeOptions extends ManyRunOptions, ColumnChoices, Partial<Record<Direction, string>> {
  vary: string[];
  budget?: number;
}

function goalOf({ minimize, maximize }: OptimizeOptions): [Direction, string] {
  if (minimize !== undefined) return ["minimize", minimize];
  if (maximize !== undefined) return ["maximize", maximize];
  throw usageError("say what to look for with --minimize or --maximize, such as --minimize cost.");
}

async function runAsWritten({ set }: Study, seeds: number, runTrials: RunTrials): Promise<TrialResult[]> {
  const results: TrialResult[] = [];
  const trials = Array.from({ length: seeds }, (_, seedOffset) => ({ overrides: set, seedOffset }));
  for await (const [, result] of runTrials(trials)) results.push(result);
  return results.some(({ error }) => error !== null) ? [] : results;
}

function checkObjectiveHasValues({ question: { objective }, candidates, best, nearestMiss }: Answer): void {
  const valueless = candidates.filter((candidate) => candidate.objective === null && candidate.shortfall < Infinity);
  if (best || !valueless.some(({ shortfall }) => shortfall === 0 || !nearestMiss)) return;
  const fix = objective.name.endsWith(".cost")
    ? "Give every node group a pricePerHour or an instanceType, or name"
    : "Name";
  throw usageError(
    `--${objective.direction} ${objective.name}: this figure is null in these runs. ${fix} another figure.`,
  );
}

async function findBest(file: string, options: OptimizeOptions): Promise<void> {
  const { vary, set = [], seeds, budget = null, format } = options;
  const goal = goalOf(options);
  const grid = new Grid(parseAxes(vary));
  const study = await openStudy(file, set, grid);
  const { sample, sources } = study;
  const columns = chooseColumns(sample, grid.axes, options);
  const objective = findObjective(study, ...goal);
  const question: Question = {
    grid,
    objective,
    costMeasure: columns[0] ?? "",
    seeds,
    dependsOnSeed: dependsOnSeed(sample),
    budget,
  };
  const strategy = chooseStrategy(question);
  if (!hasExpectations(sample)) {
    printWarnings([
      {
        position: { file },
        message: "there is no expectation, so every combination passes. Say under expect what must hold.",
      },
    ]);
  }
  const allSeeds = seeds + (question.dependsOnSeed ? strategy.freshSeeds : 0);
  const runs = allSeeds + Math.min(strategy.mostRuns, (grid.size - 1) * seeds + allSeeds);
  await untilInterrupted(async (signal) => {
    const workload = { label: "optimize", sources, workers: countWorkers(options, runs), runs };
    const answer = await withRunner(workload, signal, async (runTrials): Promise<Answer> => {
      const baseline = await runAsWritten(study, allSeeds, runTrials);
      const optimization = await optimize(question, strategy, (slots) => runTrials(trialsOf(study, slots)));
      return {
        ...optimization,
        name: sample.name,
        currency: sample.currency,
        question,
        strategy,
        set,
        columns,
        baseline,
        moves: optimization.best ? movesTo(study, optimization.best.combination) : [],
      };
    });
    checkObjectiveHasValues(answer);
    if (!answer.best) markFailed();
    if (format === "json") await printJson(optimizationJson(answer));
    else await printLines(renderDocument(optimizationDocument(answer), styleFor(format)));
  });
}

export function define(program: Command): void {
  program
    .command("optimize")
    .description("find the best combination of some settings that meets the expectations")
    .argument("<FILE>", "the scenario")
    .addOption(varyOption().makeOptionMandatory())
    .addOption(
      new Option("--minimize <NAME>", "a summary figure, such as cost, or a varied path").conflicts("maximize"),
    )
    .option("--maximize <NAME>", "the same, where more is better")
    .option("--budget <N>", `the most runs; a larger grid is searched (default: ${DEFAULT_BUDGET})`, parseCount)
    .addOption(setOption())
    .addOption(seedsOption())
    .addOption(workersOption())
    .addOption(showOption())
    .addOption(formatOption("markdown"))
    .addHelpText(
      "after",
      helpExample(
        "simulate optimize scenario.yaml --vary runners.ci.scaleSet.minRunners=0..20 --minimize cost",
        "simulate optimize scenario.yaml --vary series.rps.scale=1..5:0.25 --maximize series.rps.scale",
      ),
    )
    .action(findBest);
}
