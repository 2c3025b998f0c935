import type { Slot } from "../../experiments/study.js";
import { countRuns, type SweepRun } from "../../experiments/sweep/plan.js";
import { RowTally } from "../../experiments/sweep/rows.js";
import { counted } from "../../model/numbers.js";
import { csvPrinter, jsonPrinter, type SweepPrinter, tablePrinter } from "../../output/experiments/sweep-printers.js";
import { reportedSweep, type SweepHeading } from "../../output/experiments/sweep-table.js";
import { writeSweepReport } from "../report-file.js";
import { print, printAll, printError } from "../streams.js";
import { styleFor } from "./options.js";

export interface SweepOutputOptions {
  format: string;
  report?: string;
}

function printerFor(heading: SweepHeading, format: string): SweepPrinter {
  if (format === "json") return jsonPrinter(heading);
  return format === "csv" ? csvPrinter(heading) : tablePrinter(heading, styleFor(format));
}

/** Prints a sweep's runs, whether they are being made or were stored. */
export async function presentSweep(
  heading: SweepHeading,
  runs: AsyncIterable<[Slot, SweepRun]> | Iterable<[Slot, SweepRun]>,
  { format, report }: SweepOutputOptions,
): Promise<void> {
  const { plan, grid, shard } = heading;
  const printer = printerFor(heading, format);
  const tally = new RowTally(plan.columns);
  let finished = 0;
  for await (const [slot, run] of runs) {
    finished++;
    tally.add(slot.combination, run);
    await print(printer.add(slot, run));
  }
  const planned = countRuns(grid, plan.seeds, shard);
  const ending = { rows: tally.finish(), interrupted: finished < planned };
  // First, as a reader that closes the pipe ends the command.
  try {
    if (report !== undefined) await writeSweepReport(report, reportedSweep(heading, ending));
  } finally {
    await printAll(printer.finish(ending));
  }
  if (ending.interrupted && format === "csv")
    printError(`Interrupted: ${finished} of ${counted(planned, "run")} finished.`);
}
