import { isDeepStrictEqual } from "node:util";
import { addTo } from "../../engine/collections.js";
import type { Diagnostic } from "../../model/diagnostics.js";
import { describePosition, Place, type Diagnostics } from "../place.js";
import { qualifiedName } from "../tree/layout.js";
import { fromPlain, mapTree, positionOf, type Origin, type Tree } from "../tree/tree.js";
import { DOUBTFUL_KINDS, UNSIMULATED_KINDS } from "./unsimulated-kinds.js";

/** An object of a scenario's manifests, with its namespace settled. */
export interface KubeObject extends ManifestObject {
  namespace: string;
  /** `name`, or `namespace/name` outside `default`. */
  id: string;
}

/** Counts of objects by kind. */
export interface Inventory {
  read: Map<string, number>;
  skipped: Map<string, number>;
  /** Left out by `ignore`. */
  ignored: Map<string, number>;
}

function count(counts: Map<string, number>, kind: string, more = 1): void {
  counts.set(kind, (counts.get(kind) ?? 0) + more);
}

/** All the objects of a scenario's manifests, each once. */
export class KubeObjects {
  readonly inventory: Inventory = { read: new Map(), skipped: new Map(), ignored: new Map() };
  private readonly byKind = new Map<string, KubeObject[]>();
  private readonly byKey = new Map<string, KubeObject>();
  private readonly all: KubeObject[] = [];
  private readonly doubtful: KubeObject[] = [];
  private newestEpochMs = -Infinity;

  constructor(
    readonly diagnostics: Diagnostics,
    private readonly ignored: ReadonlySet<string>,
    /** A hook among these workloads is run all the same. */
    private readonly writtenWorkloads: ReadonlySet<string>,
  ) {}

  /** In the order of the manifests. */
  ofKind(...kinds: string[]): readonly KubeObject[] {
    const [only = ""] = kinds;
    return kinds.length === 1 ? (this.byKind.get(only) ?? []) : this.all.filter(({ kind }) => kinds.includes(kind));
  }

  find(kind: string, namespace: string, name: string): KubeObject | undefined {
    return this.byKey.get(`${kind} ${qualifiedName(name, namespace)}`);
  }

  ignores(kind: string): boolean {
    return this.ignored.has(kind.toLowerCase());
  }

  /** Counted back from the newest time in any of the manifests. */
  ageMs({ createdEpochMs }: KubeObject): number | undefined {
    return createdEpochMs === null ? undefined : Math.max(0, this.newestEpochMs - createdEpochMs);
  }

  /** The object's body, named in messages by its kind and id. */
  placeOf(object: KubeObject): Place & { tree: Tree } {
    const tree = object.body === null ? mapTree(object.at) : fromPlain(object.body, object.at);
    return Object.assign(Place.of(tree, this.diagnostics, `${object.kind} ${object.id}`.trim()), { tree });
  }

  addFile({ objects, skipped, warnings, newestEpochMs }: ManifestFile, fallbackNamespace: string): void {
    this.newestEpochMs = Math.max(this.newestEpochMs, newestEpochMs);
    for (const [kind, number] of skipped) count(this.inventory.skipped, kind, number);
    for (const warning of warnings) this.diagnostics.warn("repeated keys", () => warning);
    for (const object of objects) {
      const namespace = object.namespace ?? fallbackNamespace;
      const id = qualifiedName(object.name, namespace);
      if (this.ignores(object.kind)) count(this.inventory.ignored, object.kind);
      else if (object.isHook && !this.writtenWorkloads.has(id)) count(this.inventory.skipped, `hook ${object.kind}`);
      else this.add({ ...object, namespace, id });
    }
  }

  /** Call once every file is added. A dump that has pods has those of its operators' objects too. */
  warnOfDoubtful(): void {
    const hasPods = this.ofKind("Pod").some(({ isLive }) => isLive);
    for (const object of this.doubtful) {
      const { kind, isLive, doubt = DOUBTFUL_KINDS.get(kind) ?? "" } = object;
      if (!(object.doubt && isLive && hasPods)) this.placeOf(object).warn(doubt, `${kind} objects`);
    }
  }

  private add(object: KubeObject): void {
    const { kind, id, writtenKind } = object;
    if (!this.isUsable(object)) return;
    if (writtenKind === "")
      this.placeOf(object).warn(`states no kind, and is read as a ${kind} by its shape.`, "objects with no kind");
    else if (writtenKind)
      this.placeOf(object).at("kind").error(`"${writtenKind}" is not a kind. Did you mean "${kind}"?`);
    count(this.inventory.read, kind);
    this.byKey.set(`${kind} ${id}`, object);
    addTo(this.byKind, kind, object);
    this.all.push(object);
  }

  private isUsable(object: KubeObject): boolean {
    const { kind, id, name } = object;
    const [effect, first] = [UNSIMULATED_KINDS.get(kind), this.byKey.get(`${kind} ${id}`)];
    if (effect) {
      count(this.inventory.ignored, kind);
      // One error for each kind is enough, since one line fixes them all.
      if (this.inventory.ignored.get(kind) !== 1) return false;
      this.placeOf(object).error(
        `this ${effect}, which is not simulated. To run without it, add \`ignore: [${kind}]\` to the scenario.`,
      );
    } else if (object.doubt !== undefined || DOUBTFUL_KINDS.has(kind)) {
      count(this.inventory.skipped, kind);
      this.doubtful.push(object);
    } else if (name === "") this.placeOf(object).error("has no metadata.name. Give it one.");
    else if (!first || kind === "ClusterConfig") return true;
    // To apply an object a second time changes nothing.
    else if (isDeepStrictEqual(first.body, object.body)) count(this.inventory.skipped, `repeated ${kind}`);
    else
      this.placeOf(object).error(
        `this object is also at ${describePosition(positionOf(first.at))}. Keep one of the two; if it is a patch, list what \`kustomize build\` prints instead.`,
      );
    return false;
  }
}

export interface Owner {
  kind: string;
  name: string;
}

/** What is kept of one Kubernetes object. */
export interface ManifestObject {
  kind: string;
  /** The kind as written, where that is not `kind`. */
  writtenKind?: string;
  name: string;
  namespace: string | undefined;
  at: Origin;
  /** It comes from a cluster, whose API server has already checked it. */
  isLive: boolean;
  createdEpochMs: number | null;
  /** Its controller. */
  owner: Owner | null;
  /** The object with all that does not bear on scaling cut away. Pods that are alike share one. */
  body: unknown;
  /** It is a hook of Helm or Argo CD that an install does not leave behind. */
  isHook?: true;
  /** Why its pods are missing from the run, where it only stands for them. */
  doubt?: string;
  /** Of a Pod. */
  state?: { node: string | null; ready: boolean };
}

export interface ManifestFile {
  name: string;
  /** The same for every name that leads to the file. */
  identity: string;
  objects: ManifestObject[];
  warnings: Diagnostic[];
  /** Counts by kind. */
  skipped: Map<string, number>;
  newestEpochMs: number;
}
