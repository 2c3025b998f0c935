import { readFile } from "node:fs/promises";
import type { ReportedComparison, ReportedRun, ReportedSweep } from "../output/report/inputs.js";
import { comparisonPage } from "../output/report/pages/comparison.js";
import { type Page, renderPage } from "../output/report/pages/frame.js";
import { runPage } from "../output/report/pages/run.js";
import { sweepPage } from "../output/report/pages/sweep.js";
import { writeWholeFile } from "./write-file.js";

export { recordForReport } from "../output/report/recording.js";

/** The build puts the browser code beside the bundled command line; run from source, this file is two folders in. */
function readAsset(name: string): Promise<string> {
  const folder = import.meta.url.endsWith(".ts") ? "../../dist/" : "./";
  return readFile(new URL(folder + name, import.meta.url), "utf8");
}

async function writePage(file: string, page: Page): Promise<void> {
  const [script, style] = await Promise.all([readAsset("report.js"), readAsset("report.css")]);
  await writeWholeFile(file, renderPage(page, { script, style }));
}

export function writeRunReport(file: string, run: ReportedRun): Promise<void> {
  return writePage(file, runPage(run));
}

export function writeComparisonReport(file: string, comparison: ReportedComparison): Promise<void> {
  return writePage(file, comparisonPage(comparison));
}

export function writeSweepReport(file: string, sweep: ReportedSweep): Promise<void> {
  return writePage(file, sweepPage(sweep));
}
