import type { Command } from "commander";
import { parseAxes } from "../../experiments/axis.js";
import { chooseColumns, type ColumnChoices } from "../../experiments/columns.js";
import { Grid } from "../../experiments/grid.js";
import { openStudy } from "../../experiments/study.js";
import { checkRunCount, countRuns, planSweep, type Shard, slotsOf, WHOLE_SWEEP } from "../../experiments/sweep/plan.js";
import { runSweep } from "../../experiments/sweep/run.js";
import { usageError } from "../../model/diagnostics.js";
import {
  countWorkers,
  type ManyRunOptions,
  parseShard,
  seedsOption,
  showOption,
  varyOption,
  workersOption,
} from "../experiments/options.js";
import { presentSweep, type SweepOutputOptions } from "../experiments/present-sweep.js";
import { withRunner } from "../experiments/runner.js";
import { formatOption, helpExample, setOption } from "../options.js";
import { untilInterrupted } from "../stop-signals.js";
import { checkWritable } from "../write-file.js";

interface SweepOptions extends ManyRunOptions, SweepOutputOptions, ColumnChoices {
  vary?: string[];
  shard?: Shard;
}

async function sweep(file: string, options: SweepOptions): Promise<void> {
  const { vary = [], set = [], seeds, shard = WHOLE_SWEEP, report } = options;
  if (vary.length === 0 && seeds === 1) {
    throw usageError(
      "there is nothing to sweep. Add --vary PATH=VALUES, such as workloads.web.hpa.maxReplicas=10..40:10, or --seeds N.",
    );
  }
  const grid = new Grid(parseAxes(vary));
  checkRunCount(grid, seeds);
  const study = await openStudy(file, set, grid);
  if (report !== undefined) await checkWritable(report);
  const plan = planSweep(study, seeds, chooseColumns(study.sample, grid.axes, options));
  const runs = countRuns(grid, seeds, shard);
  const workload = { label: "sweep", sources: study.sources, workers: countWorkers(options, runs), runs };
  await untilInterrupted((signal) =>
    withRunner(workload, signal, (runTrials) =>
      presentSweep({ plan, grid, shard }, runSweep(study, slotsOf(grid, seeds, shard), runTrials), options),
    ),
  );
}

export function define(program: Command): void {
  program
    .command("sweep")
    .description("run every combination of some settings, and show what each costs and delivers")
    .argument("<FILE>", "the scenario")
    .addOption(varyOption())
    .addOption(setOption())
    .addOption(seedsOption())
    .addOption(workersOption())
    .option("--shard <I/N>", "run only every Nth run, from run I (from 0), for merge to join", parseShard)
    .option("--cost <FIGURE>", "the summary figure that the trade-off front takes as cost")
    .option("--service <FIGURE>", "the figure that it takes as service; lower is better")
    .addOption(showOption())
    .addOption(formatOption("csv", "markdown"))
    .option("--report <FILE.html>", "also write a page that plots the trade-off")
    .addHelpText(
      "after",
      helpExample(
        "simulate sweep scenario.yaml --vary workloads.web.hpa.minReplicas=2..10:2 --vary nodeGroups.general.instanceType=m6i.large,m6i.xlarge",
      ),
    )
    .action(sweep);
}
