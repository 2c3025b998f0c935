// Upstream: spf13/pflag, flag.go
import { itemsAt, listTree, scalarTree, textAt, type MapTree, type Tree } from "../../../input/tree/tree.js";
import { CLUSTER_FLAGS } from "../model/flags.js";
import { UNSIMULATED_FLAGS } from "./other-flags.js";

/** The key that holds the words which belong to no flag. No flag has such a name. */
export const STRAY_WORDS = "(arguments)";

/** pflag gives these a value only after `=`. */
const SWITCHES = new Set([
  ...Object.entries(CLUSTER_FLAGS).flatMap(([name, { kind }]) => (kind === "boolean" ? name : [])),
  ...[...UNSIMULATED_FLAGS].flatMap(([name, fallback]) => (fallback === "false" ? name : [])),
  ...["regional", "aws-use-static-instance-list", "leader-elect", "write-status-configmap", "profiling"],
  ...["logtostderr", "alsologtostderr", "emit-per-nodegroup-metrics", "record-duplicated-events"],
]);

/** Each use of these adds a value; for any other flag the last use wins. */
const REPEATABLE = new Set([
  ...["nodes", "gpu-total", "startup-taint", "ignore-taint", "status-taint"],
  ...["balancing-label", "balancing-ignore-label", "bypassed-scheduler-names", STRAY_WORDS],
]);

function flagName(written: string): string {
  return written.replace(/^--?/, "").replaceAll("_", "-");
}

/** The words of a command line, or of a shell script that holds one, each where its list item is. */
function wordsOf(items: readonly Tree[]): { word: string; item: Tree }[] {
  return items.flatMap((item) => {
    const line = textAt(item) ?? "";
    const isOneFlag = /^--?[\w-]+=/.test(line) && !/\s--?[a-z]/.test(line);
    const words = isOneFlag ? [line] : line.split(/(?:\s|\\\n)+/).filter((word) => word !== "");
    return words.map((word) => ({ word: word.replace(/["']/g, ""), item }));
  });
}

function fromList(items: readonly Tree[]): Map<string, Tree> {
  const flags = new Map<string, Tree>();
  const set = (name: string, value: Tree): void => {
    const all = [...itemsAt(flags.get(name)), value];
    flags.set(name, REPEATABLE.has(name) ? listTree(value.at, all) : value);
  };
  const words = wordsOf(items);
  const isFlag = (word = "-"): boolean => /^--?[a-zA-Z]|^--?$/.test(word);
  let hasEnded = false;
  for (let index = 0; index < words.length; index++) {
    const { word = "", item } = words[index] ?? {};
    const isBare = !isFlag(word) && !word.includes("=");
    // The program's own name comes before the first flag.
    if (!item || (index === 0 && isBare)) continue;
    const [written = "", ...given] = word.split("=");
    const name = flagName(written);
    if (word === "--") hasEnded = true;
    else if (hasEnded || (isBare && !Object.hasOwn(CLUSTER_FLAGS, name))) set(STRAY_WORDS, scalarTree(item.at, word));
    else if (given.length > 0) set(name, scalarTree(item.at, given.join("=")));
    else if (SWITCHES.has(name) || isFlag(words[index + 1]?.word)) set(name, scalarTree(item.at, true));
    else set(name, scalarTree(item.at, words[++index]?.word ?? ""));
  }
  return flags;
}

/** A pasted list of `--flag=value` as the map that it stands for. */
export function flagsFromList(at: Tree["at"], items: readonly Tree[]): MapTree {
  const isWords = (item: Tree): boolean => item.kind === "scalar";
  const pairs = items.flatMap((item) => (item.kind === "map" ? [...item.entries] : []));
  const written = pairs.map(([key, value]) => [flagName(key), value] as const);
  return { kind: "map", at, entries: new Map([...fromList(items.filter(isWords)), ...written]) };
}

/** Every way of writing `clusterAutoscaler` as a map without dashes, so that layers merge. `false` stays as it is. */
export function normalizeFlags(tree: Tree): Tree {
  if (tree.kind === "scalar") return tree.value === true ? flagsFromList(tree.at, []) : tree;
  return flagsFromList(tree.at, tree.kind === "list" ? tree.items : [tree]);
}
