import type { Command } from "commander";
import { advise, planAdvice } from "../../experiments/advice/advise.js";
import { renderDocument } from "../../output/document.js";
import { adviceJson } from "../../output/experiments/advice-json.js";
import { adviceDocument } from "../../output/experiments/advice.js";
import { countWorkers, type ManyRunOptions, styleFor, workersOption } from "../experiments/options.js";
import { withRunner } from "../experiments/runner.js";
import { formatOption, helpExample, parseCount, setOption } from "../options.js";
import { withScenario } from "../scenario-file.js";
import { untilInterrupted } from "../stop-signals.js";
import { printJson, printLines, printWarnings } from "../streams.js";

type AdviseOptions = Omit<ManyRunOptions, "seeds"> & { seeds?: number };

async function printAdvice(file: string, options: AdviseOptions): Promise<void> {
  const { set = [], seeds, format } = options;
  const plan = await withScenario(file, options, ({ sources, ...resolution }) =>
    planAdvice(sources, set, resolution, seeds),
  );
  printWarnings(plan.warnings);
  const runs = plan.seeds + plan.candidates.length * Math.ceil(plan.seeds / 2);
  await untilInterrupted(async (signal) => {
    const workload = { label: "advise", sources: plan.sources, workers: countWorkers(options, runs), runs };
    const advised = await withRunner(workload, signal, (runTrials) => advise(plan, runTrials));
    if (!advised) return;
    if (format === "json") await printJson(adviceJson(advised));
    else await printLines(renderDocument(adviceDocument(advised), styleFor(format)));
  });
}

export function define(program: Command): void {
  program
    .command("advise")
    .description("try changes that would save money or fix an expectation, and print those that do")
    .argument("<FILE>", "the scenario")
    .addOption(setOption())
    .option("--seeds <N>", "confirm each gain on this many seeds (default: 5 with noise, else 1)", parseCount)
    .addOption(workersOption())
    .addOption(formatOption("markdown"))
    .addHelpText("after", helpExample("simulate advise scenario.yaml"))
    .action(printAdvice);
}
