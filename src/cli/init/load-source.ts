import { selectSamples, type Samples } from "../../input/data/samples.js";
import { readSeriesFile } from "../../input/data/series-file.js";
import { InputError } from "../../model/diagnostics.js";
import { formatDuration } from "../../model/duration.js";
import { percent, rounded } from "../../wording/numbers.js";
import { usageError } from "../errors.js";
import { printWarnings } from "../streams.js";
import { fitCpu, mean, pairSamples, type CpuFit } from "./cpu-fit.js";
import { comment, flow, significant } from "./yaml-lines.js";

export interface MeasurementOptions {
  traffic?: string;
  trafficColumn?: string;
  cpu?: string;
  cpuColumn?: string;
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
  cpu: { scale?: number; offset?: number; note: string } | null;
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

export async function chooseLoad({ traffic, trafficColumn, cpu, cpuColumn }: MeasurementOptions): Promise<LoadSource> {
  if ((trafficColumn && !traffic) || (cpuColumn && !cpu)) {
    throw usageError("--traffic-column needs --traffic, and --cpu-column needs --cpu.");
  }
  if (traffic === undefined) {
    if (cpu === undefined) return SPIKE;
    const { source } = await replay("cpu", cpu, cpuColumn);
    return { ...source, cpu: { note: "As measured, taken for cores summed over all its pods." } };
  }
  const requests = await replay("traffic", traffic, trafficColumn);
  if (cpu === undefined) return requests.source;
  const fit = fitBetween(requests.samples, (await replay("cpu", cpu, cpuColumn)).samples);
  const note = describeFit(fit, cpu);
  if (fit.explained < FAIR_FIT) printWarnings([{ position: null, message: note }]);
  return { ...requests.source, cpu: { scale: significant(fit.coresPerUnit), offset: idleOffset(fit), note } };
}

async function replay(name: string, file: string, column?: string): Promise<{ source: LoadSource; samples: Samples }> {
  const samples = await readSamples(name, file, column);
  printWarnings(samples.warnings);
  const usual = mean(samples.values);
  if (!(usual > 0) || samples.values.length < 2) {
    throw usageError(`${file} has fewer than two samples, or none above 0, so there is no load to replay.`);
  }
  const lines = [
    ...comment(`To try twice the load: --set series.${name}.scale=2`, "  "),
    `  ${name}: ${flow({ file, column })}`,
  ];
  return { source: { name, lines, usual, fromFile: true, cpu: null }, samples };
}

/** The readers' messages name a scenario's keys, so on the command line they need a word more. */
async function readSamples(flag: string, file: string, column: string | undefined): Promise<Samples> {
  try {
    return selectSamples(await readSeriesFile(file), { column });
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
