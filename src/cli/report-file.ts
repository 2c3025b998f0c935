import { writeFile } from "node:fs/promises";
import type { ReportedComparison, ReportedRun, ReportedSweep } from "../output/report/inputs.js";

export { recordForReport } from "../output/report/recording.js";

export async function writeRunReport(file: string, run: ReportedRun): Promise<void> {
  await writeFile(file, JSON.stringify(run.evaluation.run.summary));
}

export async function writeComparisonReport(file: string, comparison: ReportedComparison): Promise<void> {
  await writeFile(file, JSON.stringify(comparison.notes));
}

export async function writeSweepReport(file: string, sweep: ReportedSweep): Promise<void> {
  await writeFile(file, JSON.stringify(sweep.rows));
}
