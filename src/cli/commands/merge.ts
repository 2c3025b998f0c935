import type { Command } from "commander";
import { Grid } from "../../experiments/grid.js";
import { mergeShards } from "../../experiments/sweep/merge.js";
import { WHOLE_SWEEP } from "../../experiments/sweep/plan.js";
import { readStoredSweeps } from "../../experiments/sweep/stored.js";
import { presentSweep, type SweepOutputOptions } from "../experiments/present-sweep.js";
import { formatOption, helpExample } from "../options.js";
import { checkWritable } from "../write-file.js";

async function merge(files: string[], options: SweepOutputOptions): Promise<void> {
  if (options.report !== undefined) await checkWritable(options.report);
  const [first, ...others] = await readStoredSweeps(files);
  if (!first) return;
  const heading = { plan: first.sweep, grid: new Grid(first.sweep.vary), shard: WHOLE_SWEEP };
  await presentSweep(heading, mergeShards(first, others), options);
}

export function define(program: Command): void {
  program
    .command("merge")
    .description("join the JSON of a sweep's shards into what the whole sweep prints")
    .argument("<FILE...>", "every shard, in any order, or the JSON of one whole sweep")
    .addOption(formatOption("csv", "markdown"))
    .option("--report <FILE.html>", "also write a page that plots the trade-off")
    .addHelpText("after", helpExample("simulate merge shard-0.json shard-1.json shard-2.json --report sweep.html"))
    .action(merge);
}
