import { inspect } from "node:util";
import { CommanderError } from "commander";
import { formatDiagnostic, InputError, ScenarioProblem } from "../model/diagnostics.js";
import { EXIT_STATUS } from "./exit-status.js";
import { printError } from "./streams.js";

/** Drops the positions in a file that is on no disk. */
export function withoutPositionsIn(file: string, error: unknown): unknown {
  if (!(error instanceof InputError)) return error;
  return new InputError(
    error.diagnostics.map((each) => (each.position?.file === file ? { ...each, position: null } : each)),
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Prints what ended a command, and returns the exit status for it. */
export function reportError(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_STATUS.badInput;
  if (error instanceof InputError) {
    for (const diagnostic of error.diagnostics) printError(formatDiagnostic(diagnostic));
    return EXIT_STATUS.badInput;
  }
  if (error instanceof ScenarioProblem) {
    printError(`${error.path}: ${error.message}`);
    return EXIT_STATUS.badInput;
  }
  printError(`simulate stopped unexpectedly: ${messageOf(error)}`);
  if (process.env.SIMULATE_DEBUG) printError(inspect(error));
  else printError("Run it again with SIMULATE_DEBUG=1 for the details that a bug report needs.");
  return EXIT_STATUS.unexpected;
}
