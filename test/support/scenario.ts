import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { load } from "../../src/scenario/load.js";
import { resolve } from "../../src/scenario/resolve.js";
import { formatDiagnostic, InputError, type Diagnostic } from "../../src/model/diagnostics.js";

type Content = string | object;

interface Surroundings {
  /** Other files, by their names beside scenario.yaml. */
  files?: Record<string, Content>;
  /** `PATH=VALUE`, as `--set` takes it. */
  set?: string[];
}

function bytesOf(content: Content) {
  return typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2);
}

/** Loads a scenario from a folder of its own. Messages come as printed, without the folder's name. */
export async function attempt(content: Content, { files = {}, set = [] }: Surroundings = {}) {
  const folder = mkdtempSync(join(tmpdir(), "autoscale-sim-"));
  const worded = (diagnostics: readonly Diagnostic[]) =>
    diagnostics.map((each) => formatDiagnostic(each).replaceAll(folder + sep, ""));
  const overrides = set.map((text) => ({ path: text.split("=")[0]!, value: text.slice(text.indexOf("=") + 1) }));
  try {
    for (const [name, file] of Object.entries({ "scenario.yaml": content, ...files })) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), bytesOf(file));
    }
    const sources = await load(join(folder, "scenario.yaml"), overrides);
    const { scenario, warnings, locate } = resolve(sources, overrides);
    return { sources, scenario, locate, warnings: worded(warnings), errors: [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { error, warnings: [], errors: worded(error.diagnostics) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The scenario that this YAML text or object gives. Throws InputError if it is refused. */
export async function scenarioFrom(content: Content, surroundings?: Surroundings) {
  const { scenario, error } = await attempt(content, surroundings);
  if (!scenario) throw error;
  return scenario;
}
