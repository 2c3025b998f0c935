import { type Diagnostic, formatDiagnostic } from "../model/diagnostics.js";
import { terminalLines } from "../output/escape.js";
import { EXIT_STATUS } from "./exit-status.js";
import { clearProgress } from "./progress.js";
import { terminalStyle } from "./terminal.js";

/** About one pipe buffer: few system calls, and little held in memory. */
const BATCH_LENGTH = 65_536;

export function endQuietlyOnClosedPipe(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE" || error.code === "ECONNRESET") process.exit();
    printError(`cannot write the output: ${error.message}`);
    process.exit(EXIT_STATUS.unexpected);
  });
  // With nobody left to read warnings, the results still matter.
  process.stderr.on("error", () => undefined);
}

/** Writes to standard output as it is, and resolves once the reader has taken it. */
export function print(text: string): Promise<void> {
  if (text === "") return Promise.resolve();
  if (process.stdout.isTTY) clearProgress();
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}

/** Pulls pieces only as fast as the reader takes them, so a generator of any length holds memory flat. */
export async function printAll(pieces: Iterable<string>): Promise<void> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH_LENGTH) continue;
    await print(batch);
    batch = "";
  }
  await print(batch);
}

export function printLines(lines: readonly string[]): Promise<void> {
  return printAll(lines.map((line) => `${line}\n`));
}

export function printJson(value: unknown): Promise<void> {
  return print(`${JSON.stringify(value, null, 2)}\n`);
}

/** A message for standard error, which may hold users' text. */
export function printError(message: string): void {
  clearProgress();
  process.stderr.write(`${terminalLines(message)}\n`);
}

export function printWarnings(warnings: readonly Diagnostic[]): void {
  const label = terminalStyle(process.stderr).paint.yellow("warning:");
  clearProgress();
  for (const warning of warnings) process.stderr.write(`${label} ${terminalLines(formatDiagnostic(warning))}\n`);
}
