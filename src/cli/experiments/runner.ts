import { constants } from "node:os";
import { setFlagsFromString } from "node:v8";
import { openPool } from "../../experiments/pool.js";
import type { RunTrials } from "../../experiments/trial.js";
import type { Sources } from "../../input/sources.js";
import type { Diagnostic } from "../../model/diagnostics.js";
import { startProgress } from "../progress.js";
import { printError, printWarnings } from "../streams.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** A warning that quotes a varied value could otherwise come once a run. */
const MOST_WARNINGS = 20;

export interface Workload {
  label: string;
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

/** Runs `work` with a signal that Ctrl-C aborts, and then leaves the exit status that a shell expects. */
export async function untilInterrupted(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  let status: number | undefined;
  const stop = (name: (typeof STOP_SIGNALS)[number]): void => {
    status = 128 + constants.signals[name];
    controller.abort();
  };
  // The handlers stay for a second signal, as npx passes on a Ctrl-C that the terminal has also sent.
  for (const name of STOP_SIGNALS) process.on(name, stop);
  try {
    await work(controller.signal);
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, stop);
  }
  if (status !== undefined) process.exitCode = status;
}

/** Left to itself, V8 lets the garbage of finished runs pile up to several times the live heap, in every thread. */
export function keepHeapsSmall(): void {
  setFlagsFromString("--heap-growing-percent=50");
}

/** Lends `work` a pool of threads, with a progress bar, and prints each of the runs' warnings once. */
export async function withRunner<Result>(
  { label, sources, workers, runs, warnings = [] }: Workload,
  signal: AbortSignal | undefined,
  work: (runTrials: RunTrials) => Promise<Result>,
): Promise<Result> {
  keepHeapsSmall();
  const pool = await openPool("trial", sources, { workers, signal });
  const progress = startProgress(label);
  const warn = warnOnce(warnings);
  let done = 0;
  try {
    return await work(async function* (trials) {
      for await (const [trial, result] of pool.run(trials)) {
        warn(result.warnings);
        done++;
        progress.update(done / runs, `${done} of ${Math.max(done, runs)} runs`);
        yield [trial, result];
      }
    });
  } finally {
    progress.stop();
    await pool.close();
  }
}
