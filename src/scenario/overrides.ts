import { InputError } from "../model/diagnostics.js";
import { normalizeSection } from "./layers.js";
import type { Diagnostics } from "../input/place.js";
import type { Override } from "../input/sources.js";
import { parseYaml } from "../input/tree/parse-yaml.js";
import { PathError, setPath } from "../input/tree/paths.js";
import { scalarTree, type Tree } from "../input/tree/tree.js";

export function overrideValue({ path, value, flag = "--set" }: Override): Tree {
  const at = { file: flag };
  // To YAML a lone dash is a list; here it is standard input.
  const tree = value === "-" ? scalarTree(at, value) : parseYaml(value, flag, at);
  if (!tree) throw new InputError([{ position: at, message: "there is no value. Write one, or null to remove it." }]);
  return normalizeSection(path, tree);
}

/** Applies overrides in order. One that cannot be applied is recorded as an error and left out. */
export function applyOverrides(scenario: Tree, overrides: readonly Override[], diagnostics: Diagnostics): Tree {
  let tree = scenario;
  for (const override of overrides) {
    // The loader has already followed it.
    if (override.path === "extends") continue;
    try {
      tree = setPath(tree, override.path, overrideValue(override));
    } catch (error) {
      if (!(error instanceof PathError || error instanceof InputError)) throw error;
      const problem = error instanceof InputError ? error.diagnostics[0]?.message : error.message;
      const position = { file: override.flag ?? "--set" };
      diagnostics.add([
        { position, message: `${override.path}: ${problem}`, cause: error instanceof PathError ? "entry" : "value" },
      ]);
    }
  }
  return tree;
}
