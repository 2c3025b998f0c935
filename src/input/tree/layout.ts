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

interface ListLayout {
  /** Without it, entries go by index. */
  id?(entry: Tree): string | undefined;
  /** The dotted paths in an entry that hold a series. */
  series?: readonly string[];
  /** Its entries have a namespace and the keys of a pod. */
  ownsPods?: true;
  /** An entry that matches nothing in the manifests must have one of these keys, which show that it is meant to be new. */
  ownKeys?: readonly string[];
}

/** The lists at the top of a scenario: all that merging layers and following a path need to know of them. */
export const LISTS: ReadonlyMap<string, ListLayout> = new Map(
  Object.entries<ListLayout>({
    workloads: { id: namespacedId, series: ["replicas"], ownsPods: true, ownKeys: ["kind", "requests", "containers"] },
    runners: {
      id: namespacedId,
      series: ["replicas"],
      ownsPods: true,
      ownKeys: ["repository", "organization", "enterprise", "scaleSet", "containers"],
    },
    nodeGroups: { id: plainId, series: ["pricePerHour"] },
    nodePools: { id: plainId },
    nodeClasses: { id: (entry) => textAt(entry, "id") ?? plainId(entry) },
    instanceTypes: { id: plainId },
    nodes: { id: plainId, series: ["pricePerHour"] },
    metrics: { id: metricId, series: ["total", "perPod", "missingPods", "servingPods", "value", "queue.arrivals"] },
    jobs: { id: (entry) => textAt(entry, "id"), series: ["perHour"] },
    events: {},
    expect: {},
    observed: { series: ["series"] },
  }),
);

export const POD_OWNER_LISTS = [...LISTS].flatMap(([key, { ownsPods }]) => (ownsPods ? key : []));
export const CONTAINER_LISTS = ["containers", "initContainers"];

/** The id of an entry of the list that is held under `listKey`; undefined where entries go by index. */
export function idOf(listKey: string, entry: Tree): string | undefined {
  return CONTAINER_LISTS.includes(listKey) ? plainId(entry) : LISTS.get(listKey)?.id?.(entry);
}

/** Keys from the top of a scenario, with `*` for each list entry. */
export type Route = readonly string[];

export const SERIES_ROUTES: readonly Route[] = [
  ["series", "*"],
  ...[...LISTS].flatMap(([key, { series = [] }]) => series.map((path) => [key, "*", ...path.split(".")])),
];

export const SERIES_SOURCES = ["steps", "ramp", "wave", "file", "use"] as const;

export function isSeriesRoute(route: Route): boolean {
  return SERIES_ROUTES.some(
    (known) => known.length === route.length && known.every((key, index) => key === "*" || key === route[index]),
  );
}

/** Keys whose mere presence adds an object, or says what kind of thing its holder is. */
const PARTS = new Set([
  ...["hpa", "keda", "pdb", "autoscaler", "scaleSet", "queue"],
  ...["resource", "containerResource", "pods", "object", "external"],
]);

/** A path with `*` changes such a part where there is one, and adds it nowhere. */
export function isPartRoute(route: Route): boolean {
  return PARTS.has(route.at(-1) ?? "") || isSeriesRoute(route);
}

/** In a series, such a key is a time; any other is a word of the named forms. */
export function isTimeKey(key: string): boolean {
  return /^[-+.\d]/.test(key);
}
