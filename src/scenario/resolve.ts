import type { Place, Remedy } from "../input/place.js";
import type { Override, Sources } from "../input/sources.js";
import { parsePath, PathError } from "../input/tree/paths.js";
import { type Diagnostic, formatDiagnostic, InputError, type Position } from "../model/diagnostics.js";
import type { Scenario } from "../model/scenario.js";
import { buildScenario } from "./build/scenario.js";
import { compose } from "./compose.js";

export interface Resolution {
  scenario: Scenario;
  warnings: Diagnostic[];
  /** Where the value at a path is written, or else the nearest thing above it; null if the path leads nowhere. */
  locate(path: string): Position | null;
}

function inFileOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const unique = [
    ...new Map(
      diagnostics.map(({ position, message }) => [formatDiagnostic({ position, message }), { position, message }]),
    ).values(),
  ];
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
  const faultsInReading = root.diagnostics.errors.length;
  const scenario = buildScenario(composition, sources);
  // Without all of its manifests, a scenario would seem to lack things and to name things that do not exist.
  const errors = root.diagnostics.errors.filter(
    ({ cause }, index) =>
      composition.imported.isWhole || (cause !== "entry" && (cause !== undefined || index < faultsInReading)),
  );
  if (errors.length > 0) throw new InputError(inFileOrder(errors));
  return { scenario, warnings: root.diagnostics.warnings, locate: (path) => locate(root, path) };
}

/** The entries without which the scenario cannot run, where a guess at them would do. */
export function remediesFor(sources: Sources, overrides: readonly Override[]): Remedy[] {
  const composition = compose(sources, overrides);
  buildScenario(composition, sources);
  return composition.root.diagnostics.errors.flatMap(({ remedy }) => remedy ?? []);
}

/** What is wrong with a path itself, whatever value it is given: an unknown key, or an entry that does not exist. */
export function checkPath(sources: Sources, override: Override, earlier: readonly Override[] = []): Diagnostic[] {
  const flag = override.flag ?? "--set";
  // Only what this one override causes stands at this position.
  const marker = `${flag} `;
  const composition = compose(sources, [...earlier, { path: override.path, value: "{}", flag: marker }]);
  buildScenario(composition, sources);
  return composition.root.diagnostics.errors
    .filter(({ position, cause }) => position?.file === marker && (cause === "key" || cause === "entry"))
    .map(({ message }) => ({ position: { file: flag }, message }));
}
