import { join } from "node:path";
import { keepDecisions } from "../analysis/decision-log.js";
import { evaluateScenario } from "../analysis/evaluate.js";
import { watchForFindings } from "../analysis/findings/diagnosis.js";
import { locateError, locateWarnings, type Locate } from "../analysis/located.js";
import type { Override, Sources } from "../input/sources.js";
import { runJson, signalPicker, type RunJson } from "../output/json/run.js";
import { load } from "../scenario/load.js";
import { type Resolution, resolve } from "../scenario/resolve.js";

export interface SetOptions {
  /** Values by path, like `--set`. */
  set?: Readonly<Record<string, unknown>>;
}

export interface LoadOptions extends SetOptions {
  /** For a scenario that is an object: where the files that it names are. The working directory by default. */
  directory?: string;
}

export interface RunOptions extends SetOptions {
  /** Globs, like `--signals`. By default, all signals but those of single nodes. */
  signals?: readonly string[];
}

/** A scenario with all its files read. It can be run any number of times. */
export interface LoadedScenario {
  readonly name: string;
}

export interface Contents {
  file: string;
  sources: Sources;
  overrides: Override[];
}

/** Kept out of the handle, so that no program comes to depend on our internals. */
const contents = new WeakMap<LoadedScenario, Contents>();

/** What messages call a scenario that was given as an object. */
const OBJECT_NAME = "(scenario)";

/** An override's value is YAML, of which JSON is a part. */
export function yamlOf(value: unknown): string {
  return JSON.stringify(value, keepNonFinite);
}

function overridesOf({ set = {} }: SetOptions): Override[] {
  return Object.entries(set).flatMap(([path, value]) => (value === undefined ? [] : { path, value: yamlOf(value) }));
}

/** JSON would turn these into null, which removes a key without a word. As text they are refused. */
function keepNonFinite(_key: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

/** Reads and checks a scenario, from a file or as an object, and the files that it names. Throws `InputError`. */
export async function loadScenario(scenario: string | object, options: LoadOptions = {}): Promise<LoadedScenario> {
  const overrides = overridesOf(options);
  const isFile = typeof scenario === "string";
  const file = isFile ? scenario : join(options.directory ?? "", OBJECT_NAME);
  const sources = await load(file, overrides, isFile ? undefined : (JSON.stringify(scenario, keepNonFinite, 2) ?? ""));
  const loaded = Object.freeze({ name: resolve(sources, overrides).scenario.name });
  contents.set(loaded, { file, sources, overrides });
  return loaded;
}

/** What was loaded, with these further values set. */
export function contentsOf(loaded: LoadedScenario, options: SetOptions = {}): Contents {
  const held = contents.get(loaded);
  if (!held) throw new TypeError("a scenario must be what loadScenario resolves to");
  return { ...held, overrides: [...held.overrides, ...overridesOf(options)] };
}

/** Lends `work` the scenario. A problem that shows in a run gets its file and line. */
export function withResolved<Result>(
  { file, sources, overrides }: Contents,
  work: (resolved: Resolution, locate: Locate) => Result,
): Result {
  const resolved = resolve(sources, overrides);
  const locate: Locate = (path) => resolved.locate(path) ?? { file };
  try {
    return work(resolved, locate);
  } catch (error) {
    throw locateError(error, locate);
  }
}

/** Returns what `--format json` prints. Throws `InputError`, but not for a failed expectation. */
export function runScenario(loaded: LoadedScenario, options: RunOptions = {}): RunJson {
  const picks = signalPicker(options.signals);
  const { plan: log, decisions } = keepDecisions();
  return withResolved(contentsOf(loaded, options), ({ scenario, warnings }, locate) => {
    const findings = watchForFindings(scenario);
    const evaluation = evaluateScenario(scenario, { records: picks }, log, findings.plan);
    const { run } = evaluation;
    return runJson(scenario, decisions, {
      evaluation,
      signals: new Map([...run.signals].filter(([signal]) => picks(signal))),
      findings: findings.finish(run),
      warnings: [...warnings, ...locateWarnings(run, locate)],
    });
  });
}
