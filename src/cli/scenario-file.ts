import { locateError, type Locate } from "../analysis/located.js";
import type { Diagnostic } from "../model/diagnostics.js";
import type { Scenario } from "../model/scenario.js";
import { load } from "../scenario/load.js";
import { resolve } from "../scenario/resolve.js";
import type { SetOptions } from "./options.js";
import { printWarnings } from "./streams.js";

export interface OpenScenario {
  sources: Awaited<ReturnType<typeof load>>;
  scenario: Scenario;
  /** Already printed. */
  warnings: readonly Diagnostic[];
  /** Never null: a path that was not written anywhere gives the scenario's file. */
  locate: Locate;
}

/** Reads a scenario, prints its warnings and hands it to `work`. A problem that shows in a run gets its file and line. */
export async function withScenario<Result>(
  file: string,
  { set = [] }: SetOptions,
  work: (opened: OpenScenario) => Result | Promise<Result>,
  warn = printWarnings,
): Promise<Result> {
  const sources = await load(file, set);
  const resolved = resolve(sources, set);
  const locate: Locate = (path) => resolved.locate(path) ?? { file };
  warn(resolved.warnings);
  try {
    return await work({ sources, scenario: resolved.scenario, warnings: resolved.warnings, locate });
  } catch (error) {
    throw locateError(error, locate);
  }
}
