import * as z from "zod";
import type { Action } from "../model/events.js";
import type { Labels } from "../model/labels.js";
import type { CapacityType, Machine, NodeSpec } from "../model/nodes.js";
import type { MachinePoolSpec, Scenario, WorldSpec } from "../model/scenario.js";
import type { Scope } from "../model/scope.js";
import type { SignalDeclaration } from "../model/signals.js";
import type { WorkloadSpec } from "../model/workloads.js";
import type { ClusterContext, Entry, Share } from "./build/context.js";
import type { Attachments, Imported, ImportedWorkload } from "./manifests/imported.js";
import type { KubeObject, KubeObjects, Owner } from "./manifests/objects.js";
import type { Fields } from "./manifests/pod-fields.js";
import type { Place } from "./place.js";
import type { SeriesInput } from "./schema/series.js";
import type { MapTree, Tree } from "./tree/tree.js";

type Declarations = Record<string, SignalDeclaration>;

/** A Kubernetes kind that is read from manifests. */
export interface KindRule {
  /** Its API groups: other projects have a Node and a Job of their own. */
  groups: readonly string[];
  isClusterWide?: true;
  /** It is of use only to that kind, which a scenario may also write under that key. To ignore the kind leaves it out too. */
  serves?: { kind: string; key: string };
  /** Where only some objects of the kind bear on scaling. */
  matters?(object: unknown): boolean;
  /** Cuts an object down to what is read of it, where that is more than its `spec`. */
  reduce?(object: unknown): unknown;
}

export interface ManifestContext {
  objects: KubeObjects;
  /** The scenario without its manifests. */
  written: Place;
  workloads: readonly ImportedWorkload[];
  /** The entries of a dump's nodes, by name. */
  nodes: ReadonlyMap<string, MapTree>;
  /** Objects that another controller writes, and that are therefore not read. */
  owned: ReadonlySet<KubeObject>;
  /** The ids in one of the scenario's own lists. */
  writtenIds(listKey: string): ReadonlySet<string>;
}

/** What a controller finds in the manifests. */
export interface ManifestImport {
  /** Top-level keys, as a scenario would write them. */
  sections?: Fields;
  /** Objects that a workload holds, by the key under which it does. */
  attachments?: Record<string, Attachments>;
  /** By subject, where its pods' controller is not of the usual kind. */
  controllerKinds?: [string, string][];
  /** Entries of `nodes` that it adds or replaces, by name. */
  nodes?: ReadonlyMap<string, MapTree>;
  /** By node group. */
  groupBounds?: Map<string, Record<"minSize" | "maxSize", Tree>>;
  priorityOf?: Imported["priorityOf"];
}

export interface BuildContext extends ClusterContext {
  /** It has no machine pools, events or expectations yet. */
  world: WorldSpec;
  /** The same, with the parts of the controllers that stand before this one in the table. */
  earlier: WorldSpec & Partial<Scenario>;
  /** The workloads that have no error, each with its place. */
  workloads: readonly { spec: WorkloadSpec; place: Place }[];
  /** Counts pods that a subject is sure to want from 0s toward the limit. Of several claims, its largest counts. */
  wantsPods(subject: string, share: Share): void;
}

/** An entry of `nodes` that names a `pool`. */
export interface ListedNode extends Partial<Machine> {
  pool?: string;
  instanceType?: string;
  zone?: string;
  capacityType?: CapacityType;
  pricePerHour?: SeriesInput;
  annotations?: Labels;
  unschedulable?: boolean;
  ready?: boolean;
  age?: number;
}

/** What one pool of machines may launch. */
export interface MachineChoice {
  subject: string;
  /** The labels of each type. */
  types: readonly Labels[];
  hasSpot: boolean;
}

/** Fields of a list's entries that a `set` event may change. */
export interface Settable {
  list: string;
  fields: readonly string[];
  /** Whether each is a whole object, which an event can change but not add. */
  areObjects?: true;
  /** `entry` holds the entry as the event leaves it. */
  actions(entry: Place, context: ClusterContext, scenario: Scenario): Action[];
  /** Where the entries have `replicas`. */
  resize?(entry: Place, replicas: number, place: Place): Action;
}

/** How a controller's part of a scenario is read, checked and named. */
export interface ControllerInput<Spec = object> {
  /** Its top-level keys. */
  fields(): z.ZodRawShape;
  /** Its keys on a workload. One that has any of them leaves its count to the controller. */
  workloadFields?(): z.ZodRawShape;
  /** By top-level key: brings its several spellings to one, so that layers merge. */
  normalizers?: Record<string, (tree: Tree) => Tree>;

  kinds?: Record<string, KindRule>;
  /** Whether it needs more of an object's pod template than scheduling does. */
  keepsWhole?(kind: string, object: unknown): boolean;
  /** Returns a test for the owners in a dump whose pods it makes itself. */
  ownsPods?(objects: KubeObjects): (namespace: string, owner: Owner) => boolean;
  /** The objects of other controllers' kinds that it writes itself. */
  ownedObjects?(objects: KubeObjects): KubeObject[];
  importManifests?(context: ManifestContext): ManifestImport;

  build(context: BuildContext): Spec;
  /** What can be checked only once the whole scenario is built. */
  check?(scenario: Scenario, context: BuildContext): void;
  /** Its pools of machines. With any, capacity is not unlimited. */
  machinePools?(scenario: Scenario): MachinePoolSpec[];
  machineChoices?(scenario: Scenario): MachineChoice[];
  /** Builds a listed node that is in one of its pools; undefined, with an error, if it cannot. */
  poolNode?(entry: Entry<ListedNode>, scenario: Scenario, context: BuildContext): NodeSpec | undefined;
  /** The periods of its loops that run in this scenario, each with its path. */
  periods(scenario: Scenario): { ms: number; keys: string[] }[];
  settable?: readonly Settable[];
  /** The values that it runs with, by dotted path, spelt as a scenario would spell them. */
  settings(scenario: Scenario): Settings;
  /** The same for each entry of a list. */
  entrySettings?(scenario: Scenario): Record<string, Settings[]>;
  /** For `validate`: how many of each thing it has. */
  contents?(scenario: Scenario): [count: number, noun: string][];
  /** Whether it draws at random in a way that can change cost or waits. */
  dependsOnSeed?(scenario: Scenario): boolean;

  scopes?: Record<string, Scope>;
  addedSignals?: readonly AddedSignals[];
}

/** Signals and summary figures that only some subjects of a scope have. `needs` says which, for an error. */
export interface AddedSignals {
  scope: string;
  signals: Declarations;
  figures?: Declarations;
  needs: string;
  ids(scenario: Scenario): string[];
}

/** By dotted path. Undefined is a setting that does not apply. */
export type Settings = Record<string, unknown>;
