import { availableParallelism } from "node:os";
import { InvalidArgumentError, Option } from "commander";
import { usefulWorkers } from "../../experiments/pool.js";
import type { Shard } from "../../experiments/sweep/plan.js";
import type { TerminalStyle } from "../../output/terminal/style.js";
import { collect, parseCount, type SetOptions } from "../options.js";
import { terminalStyle } from "../terminal.js";

export interface ManyRunOptions extends SetOptions {
  seeds: number;
  workers?: number;
  format: string;
}

export function varyOption(): Option {
  return new Option("--vary <PATH=VALUES>", "values to try: a,b,c or low..high[:step] (repeatable)").argParser(collect);
}

export function seedsOption(): Option {
  return new Option("--seeds <N>", "run each variant on this many seeds, from the scenario's own")
    .argParser(parseCount)
    .default(1);
}

export function workersOption(): Option {
  return new Option("--workers <N>", "threads to use (default: one a core)").argParser(parseCount);
}

export function showOption(): Option {
  return new Option("--show <FIGURE>", "a further summary figure for the table (repeatable)").argParser(collect);
}

export function parseShard(text: string): Shard {
  const [index = NaN, count = NaN] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (!(index < count))
    throw new InvalidArgumentError("Write I/N with I from 0 to N-1: 0/3, 1/3 and 2/3 make a whole sweep.");
  return { index, count };
}

export function countWorkers({ workers = availableParallelism() }: { workers?: number }, runs: number): number {
  return usefulWorkers(workers, runs);
}

/** What `renderDocument` takes. */
export function styleFor(format: string): TerminalStyle | null {
  return format === "markdown" ? null : terminalStyle();
}
