import { listTree, scalarTree, textAt, type MapTree, type Tree } from "../../../input/tree/tree.js";

/** Each use of these adds a value; for any other flag the last use wins. */
const REPEATABLE = new Set([
  ...["nodes", "gpu-total", "startup-taint", "ignore-taint", "status-taint"],
  ...["balancing-label", "balancing-ignore-label", "bypassed-scheduler-names"],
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
  const words = wordsOf(items);
  const isFlag = (word = "-"): boolean => /^--?[a-zA-Z]|^-$/.test(word);
  for (let index = 0; index < words.length; index++) {
    const { word = "", item } = words[index] ?? {};
    // The program's own name comes before the first flag.
    if (!item || (index === 0 && !isFlag(word) && !word.includes("="))) continue;
    const [written = "", ...given] = word.split("=");
    const takesNext = given.length === 0 && !isFlag(words[index + 1]?.word);
    const value = scalarTree(
      item.at,
      takesNext ? (words[++index]?.word ?? "") : given.length > 0 ? given.join("=") : true,
    );
    const name = flagName(written);
    const earlier = flags.get(name);
    const all = [...(earlier?.kind === "list" ? earlier.items : []), value];
    flags.set(name, REPEATABLE.has(name) ? listTree(item.at, all) : value);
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
