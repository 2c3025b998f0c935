import type { Command } from "commander";
import { usageError } from "../../model/diagnostics.js";
import { load } from "../../scenario/load.js";
import { resolve } from "../../scenario/resolve.js";
import { simulate } from "../../simulation/simulate.js";
import { withoutPositionsIn } from "../errors.js";
import { DataFiles } from "../init/data-files.js";
import { expectationLines } from "../init/expectations.js";
import type { MeasurementOptions } from "../init/load-source.js";
import { chooseLoads } from "../init/loads.js";
import { summarizeManifests } from "../init/manifest-summary.js";
import { starterSections } from "../init/starter.js";
import { helpExample } from "../options.js";
import { print, printWarnings } from "../streams.js";
import { checkWritable, spelledFrom, writeWholeFile } from "../write-file.js";
import { joinSections } from "../yaml-lines.js";

interface InitOptions extends MeasurementOptions {
  jobs?: string;
  output?: string;
}

function checkFlags({ workload, cpu, cpuColumn, traffic, trafficColumn }: InitOptions): void {
  if (workload !== undefined && cpu === undefined)
    throw usageError("--workload says whose usage --cpu is. Add --cpu, or leave it out.");
  if ((trafficColumn && !traffic) || (cpuColumn && !cpu))
    throw usageError("--traffic-column needs --traffic, and --cpu-column needs --cpu.");
}

/** Plays the scenario, so that what is printed is known to run, and returns expectations that it meets. */
async function tryOut(text: string, file: string): Promise<string[]> {
  try {
    const { scenario } = resolve(await load(file, [], text));
    return expectationLines(scenario, simulate(scenario).summary);
  } catch (error) {
    throw withoutPositionsIn(file, error);
  }
}

async function init(manifests: string[], options: InitOptions): Promise<void> {
  const { output: savedAs = null, jobs } = options;
  checkFlags(options);
  if (savedAs !== null) await checkWritable(savedAs);
  const spell = (file: string): string => spelledFrom(savedAs, file);
  const summary = await summarizeManifests(manifests, spell);
  if ([summary.scenario.workloads, summary.scenario.runners, summary.scenario.machinePools].flat().length === 0) {
    printWarnings([
      {
        position: null,
        message:
          "the manifests hold no workload, so the scenario has no pods. Add the files with your Deployments; render charts first.",
      },
    ]);
  }
  const loads = await chooseLoads(options, summary.scenario, new DataFiles(spell));
  const sections = starterSections(summary, loads, { jobs: jobs && spell(jobs), savedAs });
  const text = joinSections([...sections, await tryOut(joinSections(sections), savedAs ?? "scenario.yaml")]);
  await (savedAs === null ? print(text) : writeWholeFile(savedAs, text));
}

export function define(program: Command): void {
  program
    .command("init")
    .description("print a commented scenario that runs as it is, with a load for each HPA and KEDA trigger")
    .argument("[MANIFEST...]", "files, folders or globs of manifests, or a cluster dump; - is standard input")
    .option("-o, --output <FILE>", "save it there, with file names relative to that folder")
    .option("--jobs <FILE>", "replay this history of CI jobs instead of a burst")
    .option("--traffic <FILE>", "replay this export of requests instead of a spike")
    .option(
      "--cpu <FILE>",
      "the cores that a workload's pods use together, or a series for each; fitted against --traffic, if given",
    )
    .option("--workload <ID>", "whose usage --cpu is, where there are several")
    .option("--traffic-column <NAME>", "the column or series to take from --traffic")
    .option("--cpu-column <NAME>", "the column or series to take from --cpu")
    .addHelpText(
      "after",
      helpExample(
        "simulate init k8s/ > scenario.yaml",
        "simulate init k8s/ --traffic rps.csv --cpu cpu.csv > scenario.yaml",
      ),
    )
    .action(init);
}
