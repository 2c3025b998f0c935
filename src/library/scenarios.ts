import { keepDecisions } from "../analysis/decision-log.js";
import { evaluateScenario } from "../analysis/evaluate.js";
import { watchForFindings } from "../analysis/findings/diagnosis.js";
import { locateError, locateWarnings, type Locate } from "../analysis/located.js";
import type { Override, Sources } from "../input/sources.js";
import { runJson, signalPicker, type RunJson } from "../output/json/run.js";
import { load } from "../scenario/load.js";
import { resolve } from "../scenario/resolve.js";

export interface LoadOptions {
  /** Values by path, like `--set`. */
  set?: Readonly<Record<string, unknown>>;
}

export interface RunOptions extends LoadOptions {
  /** Globs, like `--signals`. By default, all signals but those of single nodes. */
  signals?: readonly string[];
}

/** A scenario with all its files read. It can be run any number of times. */
export interface LoadedScenario {
  readonly name: string;
}

interface Contents {
  file: string;
  sources: Sources;
  overrides: Override[];
}

/** Kept out of the handle, so that no program comes to depend on our internals. */
const contents = new WeakMap<LoadedScenario, Contents>();

/** An override's value is YAML, of which JSON is a part. */
function overridesOf({ set = {} }: LoadOptions): Override[] {
  return Object.entries(set).flatMap(([path, value]) =>
    value === undefined ? [] : { path, value: JSON.stringify(value, keepNonFinite) },
  );
}

/** JSON would turn these into null, which removes a key without a word. As text they are refused. */
function keepNonFinite(_key: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

/** Reads and checks a scenario and the files that it names. Throws `InputError`. */
export async function loadScenario(file: string, options: LoadOptions = {}): Promise<LoadedScenario> {
  const overrides = overridesOf(options);
  const sources = await load(file, overrides);
  const loaded = Object.freeze({ name: resolve(sources, overrides).scenario.name });
  contents.set(loaded, { file, sources, overrides });
  return loaded;
}

/** Returns what `--format json` prints. Throws `InputError`, but not for a failed expectation. */
export function runScenario(loaded: LoadedScenario, options: RunOptions = {}): RunJson {
  const held = contents.get(loaded);
  if (!held) throw new TypeError("runScenario takes what loadScenario resolves to");
  const resolved = resolve(held.sources, [...held.overrides, ...overridesOf(options)]);
  const { scenario } = resolved;
  const locate: Locate = (path) => resolved.locate(path) ?? { file: held.file };
  const picks = signalPicker(options.signals);
  const { plan: log, decisions } = keepDecisions();
  try {
    const findings = watchForFindings(scenario);
    const evaluation = evaluateScenario(scenario, { records: picks }, log, findings.plan);
    const { run } = evaluation;
    return runJson(scenario, decisions, {
      evaluation,
      signals: new Map([...run.signals].filter(([signal]) => picks(signal))),
      findings: findings.finish(run),
      warnings: [...resolved.warnings, ...locateWarnings(run, locate)],
    });
  } catch (error) {
    throw locateError(error, locate);
  }
}
