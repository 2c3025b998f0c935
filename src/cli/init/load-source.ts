import { type Samples, selectSamples } from "../../input/data/samples.js";
import { InputError, usageError } from "../../model/diagnostics.js";
import { formatDuration } from "../../model/duration.js";
import { percent, rounded } from "../../model/numbers.js";
import { printWarnings } from "../streams.js";
import { type CpuFit, fitCpu, mean, pairSamples } from "./cpu-fit.js";
import type { DataFiles } from "./data-files.js";
import { comment, flow, significant } from "../yaml-lines.js";

export interface MeasurementOptions {
  traffic?: string;
  trafficColumn?: string;
  cpu?: string;
  cpuColumn?: string;
  workload?: string;
}

/** The one series that every made-up demand follows. */
export interface LoadSource {
  name: string;
  /** Its entry under `series`. */
  lines: string[];
  /** Its value on an ordinary day. */
  usual: number;
  fromFile: boolean;
  /** How one workload's measured cpu follows from it. */
  cpu: { scale?: number; offset?: number; peakCores: number; note: string } | null;
}

const SERIES_KEY = /with column|timeColumn|dateOrder|countPer|Set decimal/;
const FEWEST_PAIRS = 3;
const GOOD_FIT = 0.9;
const FAIR_FIT = 0.6;

const SPIKE: LoadSource = {
  name: "load",
  lines: [
    ...comment("EDIT: a made-up spike, in which 1 is an ordinary day. To replay an export instead, write", "  "),
    "  #   load: { file: traffic.csv, scale: 0.01 }   # the scale that brings its usual level to 1",
    "  load:",
    "    ramp: { 0s: 1, 10m: 1, 12m: 3, 25m: 3, 30m: 1 }",
  ],
  usual: 1,
  fromFile: false,
  cpu: null,
};

/** `suffix` tells one workload's series from the others'. */
export async function readLoad(
  { traffic, trafficColumn, cpu, cpuColumn }: MeasurementOptions,
  files: DataFiles,
  suffix = "",
): Promise<LoadSource> {
  if (traffic === undefined) {
    if (cpu === undefined) return SPIKE;
    const samples = await readUsable(files, "cpu", cpu, cpuColumn);
    return {
      ...replay(`cpu${suffix}`, files.spell(cpu), cpuColumn, samples),
      cpu: { peakCores: peak(samples), note: "As measured, taken for cores summed over all its pods." },
    };
  }
  const requests = await readUsable(files, "traffic", traffic, trafficColumn);
  const source = replay(
    `traffic${trafficColumn === undefined ? "" : suffix}`,
    files.spell(traffic),
    trafficColumn,
    requests,
  );
  if (cpu === undefined) return source;
  const cores = await readUsable(files, "cpu", cpu, cpuColumn);
  const fit = fitBetween(requests, cores);
  const note = describeFit(fit, cpu);
  if (fit.explained < FAIR_FIT) printWarnings([{ position: null, message: note }]);
  return {
    ...source,
    cpu: { scale: significant(fit.coresPerUnit), offset: idleOffset(fit), peakCores: peak(cores), note },
  };
}

function peak({ values }: Samples): number {
  return values.reduce((most, value) => (value > most ? value : most), 0);
}

async function readUsable(files: DataFiles, flag: string, file: string, column?: string): Promise<Samples> {
  const samples = await readSamples(files, flag, file, column);
  printWarnings(samples.warnings);
  if (!(mean(samples.values) > 0) || samples.values.length < 2) {
    throw usageError(`${file} has fewer than two samples, or none above 0, so there is no load to replay.`);
  }
  return samples;
}

function replay(name: string, file: string, column: string | undefined, { values }: Samples): LoadSource {
  const lines = [
    ...comment(`To try twice the load: --set series.${name}.scale=2`, "  "),
    `  ${name}: ${flow({ file, column })}`,
  ];
  return { name, lines, usual: mean(values), fromFile: true, cpu: null };
}

/** The readers' messages name a scenario's keys, so on the command line they need a word more. */
async function readSamples(files: DataFiles, flag: string, file: string, column: string | undefined): Promise<Samples> {
  try {
    return selectSamples(await files.table(file), { column });
  } catch (error) {
    if (!(error instanceof InputError) || !SERIES_KEY.test(error.message)) throw error;
    const message = `init takes column as --${flag}-column. For the other keys, run it without --${flag} and name the file under series.`;
    throw new InputError([...error.diagnostics, { position: null, message }]);
  }
}

function fitBetween(traffic: Samples, cpu: Samples): CpuFit {
  const pairs = pairSamples(traffic, cpu);
  if (pairs.length < FEWEST_PAIRS) {
    const spans = `--traffic covers ${spanOf(traffic)} and --cpu ${spanOf(cpu)}`;
    throw usageError(`${spans}: they share fewer than ${FEWEST_PAIRS} samples. Export both for the same time.`);
  }
  const fit = fitCpu(pairs);
  if (fit) return fit;
  throw usageError(
    "cpu does not rise with traffic in these files, so there is nothing to fit. Export the cores that all the pods use together, over a time in which traffic changes; or give --cpu alone to replay it.",
  );
}

function spanOf({ dated, timesMs }: Samples): string {
  const ends = [timesMs[0] ?? 0, timesMs.at(-1) ?? 0];
  return ends.map((timeMs) => (dated ? new Date(timeMs).toISOString() : formatDuration(timeMs))).join(" to ");
}

/** To the millicore, as series are. */
function idleOffset({ idleCores }: CpuFit): number | undefined {
  return Number(rounded(idleCores, 3)) || undefined;
}

function describeFit(fit: CpuFit, cpuFile: string): string {
  const { explained, meanErrorCores, meanCores, samples } = fit;
  const idle = idleOffset(fit) ?? 0;
  const line = `cores = ${significant(fit.coresPerUnit)} × traffic ${idle < 0 ? "-" : "+"} ${Math.abs(idle)}`;
  const error = `mean error ${rounded(meanErrorCores, 3)} cores, ${percent(meanErrorCores / meanCores)} of the mean`;
  const verdict =
    explained >= GOOD_FIT
      ? "A good fit."
      : explained >= FAIR_FIT
        ? "A fair fit: something beside traffic moves cpu too."
        : "A poor fit: traffic says little about cpu. Check that the file sums all pods, or give --cpu alone to replay it.";
  return `Fitted to ${samples} samples of ${cpuFile}: ${line} (R² ${rounded(explained, 3)}; ${error}). ${verdict}`;
}
