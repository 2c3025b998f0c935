import { createRequire } from "node:module";
import type { RE2JS } from "re2js";
import type { KubeObjects } from "../../../input/manifests/objects.js";
import { textIn, listIn } from "../../../input/manifests/plain.js";
import { Place } from "../../../input/place.js";
import { parseYaml } from "../../../input/tree/parse-yaml.js";
import { itemsAt, scalarTree, textAt, type MapTree, type Tree, entriesAt, toPlain } from "../../../input/tree/tree.js";
import { InputError } from "../../../model/diagnostics.js";
import { flagsFromList } from "./flag-list.js";
import { readGroupBounds } from "./schema.js";

export const PRIORITY_CONFIG_MAP = "cluster-autoscaler-priority-expander";

/** The container's words from the program's name on, with `$(NAME)` filled in from its own environment. */
function commandLine(container: Tree): Tree[] {
  const variables = new Map(
    itemsAt(container, "env").map((variable) => [textAt(variable, "name"), textAt(variable, "value")]),
  );
  const words = [...itemsAt(container, "command"), ...itemsAt(container, "args")];
  const program = /^(?:.*?[\s/])?cluster-autoscaler(?:\s+|$)/s;
  const start = words.findIndex((word) => !textAt(word)?.startsWith("-") && program.test(textAt(word) ?? ""));
  return words.slice(Math.max(0, start)).map((word, index) => {
    const text = (textAt(word) ?? "").replace(/\$\((\w+)\)/g, (whole, name: string) => variables.get(name) ?? whole);
    return scalarTree(word.at, index === 0 && start >= 0 ? text.replace(program, "") : text);
  });
}

/** The flags of the cluster-autoscaler Deployment, if there is one. */
export function importFlags(objects: KubeObjects): MapTree | undefined {
  const [first, ...others] = objects.ofKind("Deployment").filter(({ body }) => isClusterAutoscaler(body));
  if (!first) return undefined;
  for (const other of others)
    objects.placeOf(other).warn(`only one Cluster Autoscaler is simulated, with the flags of ${first.id}.`);
  const containers = itemsAt(objects.placeOf(first).tree, "spec", "template", "spec", "containers");
  const container = containers.find((each) => runsClusterAutoscaler(toPlain(each)));
  return container && flagsFromList(container.at, commandLine(container));
}

function compile(pattern: string, place: Place): RE2JS[] {
  // Loaded here, so that only a scenario with priorities waits for it.
  const engine: { RE2JS: typeof RE2JS } = createRequire(import.meta.url)("re2js");
  try {
    return [engine.RE2JS.compile(pattern)];
  } catch (error) {
    place.error(`"${pattern}" is not an RE2 pattern: ${error instanceof Error ? error.message : ""}.`);
    return [];
  }
}

function parsePriorities(place: Place): [string, Tree][] {
  try {
    const entries = entriesAt(parseYaml(textAt(place.tree) ?? "", "", place.position) ?? undefined);
    if (entries.length === 0) place.error("needs YAML text that maps each priority to a list of patterns.");
    return entries;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    for (const { message } of error.diagnostics) place.error(message);
    return [];
  }
}

/** From the priority expander's ConfigMap: the highest priority with a pattern that matches anywhere in a name. */
export function importPriorities(objects: KubeObjects): ((group: string) => number | null) | null {
  const [object, ...others] = objects.ofKind("ConfigMap").filter(({ name }) => name === PRIORITY_CONFIG_MAP);
  if (!object) return null;
  for (const other of others) objects.placeOf(other).warn(`only the priorities of ${object.id} are used.`);
  const place = objects.placeOf(object).at("data", "priorities");
  const rules = parsePriorities(place).flatMap(([key, patterns]) => {
    if (!/^[+-]?\d+$/.test(key) || patterns.kind !== "list")
      place.error(`"${key}" must be a whole number that holds a list of patterns.`);
    const compiled = itemsAt(patterns).flatMap((pattern) => compile(textAt(pattern) ?? "", place));
    return compiled.map((pattern) => ({ priority: Number(key), pattern }));
  });
  rules.sort((first, second) => second.priority - first.priority);
  return (group) => rules.find(({ pattern }) => pattern.matcher(group).find())?.priority ?? null;
}

export function isClusterAutoscaler(workload: unknown): boolean {
  return listIn(workload, "spec", "template", "spec", "containers").some(runsClusterAutoscaler);
}

function runsClusterAutoscaler(container: unknown): boolean {
  const command = listIn(container, "command").join(" ");
  return (
    /(^|\/)cluster-autoscaler(-\w+64)?([:@]|$)/.test(textIn(container, "image") ?? "") ||
    /(^|[ /])cluster-autoscaler(\s|$)/.test(command)
  );
}

/** By node group, from the value of `--nodes`. */
export function statedBounds(flag: Tree | undefined): Map<string, Record<"minSize" | "maxSize", Tree>> {
  const values = flag?.kind === "scalar" ? [flag] : itemsAt(flag);
  const bounds = values.flatMap((value) => {
    const { group, min = 0, max = 0 } = readGroupBounds(textAt(value)) ?? {};
    return group === undefined
      ? []
      : [[group, { minSize: scalarTree(value.at, min), maxSize: scalarTree(value.at, max) }] as const];
  });
  return new Map(bounds);
}
