import type { Command } from "commander";
import { usageError } from "../errors.js";
import { chooseLoad, type MeasurementOptions } from "../init/load-source.js";
import { starterScenario } from "../init/starter.js";
import { summarizeManifests } from "../init/manifest-summary.js";
import { helpExample } from "../options.js";
import { print } from "../streams.js";

async function init(manifests: string[], options: MeasurementOptions & { workload?: string }): Promise<void> {
  if (options.workload !== undefined && options.cpu === undefined) {
    throw usageError("--workload says whose usage --cpu is. Add --cpu, or leave it out.");
  }
  const load = await chooseLoad(options);
  await print(starterScenario(await summarizeManifests(manifests), load, options.workload));
}

export function define(program: Command): void {
  program
    .command("init")
    .description("print a commented scenario that runs as it is, with a load spike for each HPA")
    .argument("[MANIFEST...]", "files, folders or globs of manifests, or a cluster dump; - is standard input")
    .option("--traffic <FILE>", "replay this export of requests instead of a spike")
    .option("--cpu <FILE>", "the cores that one workload's pods use together; fitted against --traffic, if given")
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
