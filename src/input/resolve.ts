import { formatDiagnostic, InputError, type Diagnostic, type Position } from "../model/diagnostics.js";
import type { Scenario } from "../model/scenario.js";
import { buildScenario } from "./build/scenario.js";
import { compose } from "./compose.js";
import type { Place } from "./place.js";
import type { Override, Sources } from "./sources.js";
import { parsePath, PathError } from "./tree/paths.js";

export interface Resolution {
  scenario: Scenario;
  warnings: Diagnostic[];
  /** Where the value at a path is written, or else the nearest thing above it; null if the path leads nowhere. */
  locate(path: string): Position | null;
}

const PATH_FAULT = /^unknown key|has no entry|unknown flag|a path is keys|not a standard resource/;

function inFileOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const unique = [...new Map(diagnostics.map((diagnostic) => [formatDiagnostic(diagnostic), diagnostic])).values()];
  const files = [...new Set(unique.map(({ position }) => position?.file))];
  const rank = ({ position }: Diagnostic): number => files.indexOf(position?.file) * 2 ** 32 + (position?.line ?? 0);
  return unique.sort((first, second) => rank(first) - rank(second));
}

function locate(root: Place, path: string): Position | null {
  try {
    return root.tree ? root.at(...parsePath(root.tree, path)).position : null;
  } catch (error) {
    if (error instanceof PathError) return null;
    throw error;
  }
}

/** Turns what was read into a scenario that can run, or throws `InputError` with all that is wrong. Reads nothing. */
export function resolve(sources: Sources, overrides: readonly Override[] = []): Resolution {
  const composition = compose(sources, overrides);
  const { root } = composition;
  // Without all of its manifests, a scenario would seem to name things that do not exist.
  if (!composition.imported.isWhole)
    throw new InputError(inFileOrder(root.findings.errors.filter(({ message }) => !PATH_FAULT.test(message))));
  const scenario = buildScenario(composition, sources);
  if (root.findings.errors.length > 0) throw new InputError(inFileOrder(root.findings.errors));
  return { scenario, warnings: root.findings.warnings, locate: (path) => locate(root, path) };
}

/** What is wrong with a path itself, whatever value it is given: an unknown key, or an entry that does not exist. */
export function checkPath(sources: Sources, override: Override, earlier: readonly Override[] = []): Diagnostic[] {
  const flag = override.flag ?? "--set";
  const marker = `${flag} `;
  const composition = compose(sources, [...earlier, { path: override.path, value: "{}", flag: marker }]);
  buildScenario(composition, sources);
  return composition.root.findings.errors
    .filter(({ position, message }) => position?.file === marker && PATH_FAULT.test(message))
    .map(({ message }) => ({ position: { file: flag }, message }));
}
