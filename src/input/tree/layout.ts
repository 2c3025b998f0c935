import { child, entriesAt, textAt, type Tree } from "./tree.js";

/** `name`, or `namespace/name` outside `default`. */
export function qualifiedName(name: string, namespace = "default"): string {
  return namespace === "default" ? name : `${namespace}/${name}`;
}

function plainId(entry: Tree): string | undefined {
  return textAt(entry, "name");
}

function namespacedId(entry: Tree): string | undefined {
  const name = textAt(entry, "name");
  return name === undefined ? undefined : qualifiedName(name, textAt(entry, "namespace"));
}

function metricId(entry: Tree): string | undefined {
  const labels = entriesAt(entry, "labels").map(([, value]) => textAt(value));
  const parts = [textAt(entry, "workload"), textAt(entry, "name"), textAt(entry, "container"), ...labels];
  const derived = child(entry, "name") && parts.filter((part) => part !== undefined).join(":");
  return textAt(entry, "id") ?? derived;
}

const ID_READERS = new Map([
  ["nodeGroups", plainId],
  ["nodes", plainId],
  ["containers", plainId],
  ["initContainers", plainId],
  ["workloads", namespacedId],
  ["runners", namespacedId],
  ["metrics", metricId],
  ["jobs", (entry: Tree) => textAt(entry, "id")],
]);

/** The id of an entry of the list that is held under `listKey`; undefined where entries go by index. */
export function idOf(listKey: string, entry: Tree): string | undefined {
  return ID_READERS.get(listKey)?.(entry);
}

/** Keys from the top of a scenario, with `*` for each list entry. */
export type Route = readonly string[];

export const SERIES_ROUTES: readonly Route[] = [
  "series.*",
  "workloads.*.replicas",
  "runners.*.replicas",
  "nodeGroups.*.pricePerHour",
  "nodes.*.pricePerHour",
  "metrics.*.total",
  "metrics.*.perPod",
  "metrics.*.missingPods",
  "metrics.*.value",
  "metrics.*.queue.arrivals",
  "jobs.*.perHour",
  "observed.*.series",
].map((route) => route.split("."));

export const SERIES_SOURCES = ["steps", "ramp", "wave", "file", "use"] as const;

export function isSeriesRoute(route: Route): boolean {
  return SERIES_ROUTES.some(
    (known) => known.length === route.length && known.every((key, index) => key === "*" || key === route[index]),
  );
}

/** In a series, such a key is a time; any other is a word of the named forms. */
export function isTimeKey(key: string): boolean {
  return /^[-+.\d]/.test(key);
}
