import { type Diagnostic, InputError, type Position, ScenarioProblem } from "../model/diagnostics.js";
import type { Run } from "../model/run.js";

/** Finds where a path of the scenario was written. */
export type Locate = (path: string) => Position | null;

/** What a run noticed about its input, with the places to look. */
export function locateWarnings({ warnings }: Pick<Run, "warnings">, locate: Locate): Diagnostic[] {
  return warnings.map(({ path, message }) => ({ position: locate(path), message }));
}

/** A problem that showed while running becomes bad input at its place. Any other error stays as it is. */
export function locateError(error: unknown, locate: Locate): unknown {
  if (!(error instanceof ScenarioProblem)) return error;
  return new InputError([{ position: locate(error.path), message: error.message }]);
}
