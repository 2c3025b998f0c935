import { setFlagsFromString } from "node:v8";
import { openPool } from "../../experiments/pool.js";
import type { RunTrials } from "../../experiments/trial.js";
import type { Sources } from "../../input/sources.js";
import type { Diagnostic } from "../../model/diagnostics.js";
import { setFlags } from "../../output/experiments/phrases.js";
import { EXIT_STATUS } from "../exit-status.js";
import { startProgress } from "../progress.js";
import { printError, printWarnings } from "../streams.js";

/** A warning that quotes a varied value could otherwise come once a run. */
const MOST_WARNINGS = 20;

export interface Workload {
  label: string;
  /** Names a run that died, where the command has several scenarios. */
  file?: string;
  sources: Sources;
  workers: number;
  /** For the progress bar. */
  runs: number;
  /** Already printed. */
  warnings?: readonly Diagnostic[];
}

function warnOnce(printed: readonly Diagnostic[]): (warnings: readonly Diagnostic[]) => void {
  const seen = new Set(printed.map(({ message }) => message));
  let left = MOST_WARNINGS;
  return (warnings) => {
    for (const warning of warnings) {
      if (left < 0 || seen.has(warning.message)) continue;
      seen.add(warning.message);
      if (left-- > 0) printWarnings([warning]);
      else printError("Further warnings are not shown. Run one combination with --set to see its own.");
    }
  };
}

/** Left to itself, V8 lets the garbage of finished runs pile up to several times the live heap, in every thread. */
export function keepHeapsSmall(): void {
  setFlagsFromString("--heap-growing-percent=50");
}

/** Lends `work` a pool of threads, with a progress bar, and prints each of the runs' warnings once. */
export async function withRunner<Result>(
  { label, file, sources, workers, runs, warnings = [] }: Workload,
  signal: AbortSignal | undefined,
  work: (runTrials: RunTrials) => Promise<Result>,
): Promise<Result> {
  keepHeapsSmall();
  const pool = await openPool("trial", sources, { workers, signal });
  let hasDied = false;
  const progress = startProgress(label);
  const warn = warnOnce(warnings);
  let done = 0;
  try {
    return await work(async function* (trials) {
      for await (const [trial, result] of pool.run(trials)) {
        warn(result.warnings);
        if (result.died) {
          hasDied = true;
          const seed = trial.seedOffset > 0 ? `, seed number ${trial.seedOffset + 1}` : "";
          const of = file === undefined ? "" : `of ${file} `;
          printError(
            `The run ${of}${setFlags(trial.overrides) || "as written"}${seed} did not finish: ${result.error}`,
          );
        }
        done++;
        progress.update(done / runs, `${done} of ${Math.max(done, runs)} runs`);
        yield [trial, result];
      }
    });
  } finally {
    progress.stop();
    await pool.close();
    if (hasDied) process.exitCode = EXIT_STATUS.unexpected;
  }
}
