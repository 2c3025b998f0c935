import type { EventKind, EventPayloads } from "../../model/events.js";
import type { HpaControllerSpec } from "../../model/hpa/spec.js";
import type { Place } from "../place.js";
import { hpa } from "../schema/hpa.js";
import { nodeGroup } from "../schema/nodes.js";
import { runnerPool } from "../schema/runners.js";
import { count } from "../schema/values.js";
import { parsePath, PathError, setAt } from "../tree/paths.js";
import { child, entriesAt, textAt, toPlain, type Key, type Tree } from "../tree/tree.js";
import type { ClusterContext } from "./context.js";
import { buildHpa } from "./hpa.js";
import { checkSizeLimits } from "./nodes.js";
import { buildRunnerPool } from "./runners.js";

/** An event without its time and its place. */
export type Action = { [Kind in EventKind]: { kind: Kind } & EventPayloads[Kind] }[EventKind];

const SETTABLE = new Map([
  ["workloads", ["replicas", "hpa"]],
  ["runners", ["replicas", "autoscaler", "scaleSet"]],
  ["nodeGroups", ["minSize", "maxSize"]],
]);

interface Change {
  /** From the entry down. */
  keys: Key[];
  value: Tree;
  place: Place;
}

/** What one event changes in one workload, pool or group. */
interface Edit {
  listKey: string;
  entry: Place;
  changes: Change[];
}

function keysOf(path: string, root: Tree, place: Place): Key[] | null {
  try {
    const keys = parsePath(root, path);
    if (SETTABLE.get(String(keys[0]))?.includes(String(keys[2]))) return keys;
    place.error("an event can set only replicas, hpa.*, autoscaler.*, scaleSet.*, or a group's minSize or maxSize.");
  } catch (error) {
    if (!(error instanceof PathError)) throw error;
    place.error(error.message);
  }
  return null;
}

export function editsOf(set: Place, root: Place): Edit[] {
  const edits = new Map<string, Edit>();
  if (entriesAt(set.tree).length === 0) set.error("sets nothing. Write { PATH: value }.");
  for (const [path, value] of entriesAt(set.tree)) {
    const place = set.at(path);
    const [listKey, index, ...keys] = (root.tree && keysOf(path, root.tree, place)) ?? [];
    if (listKey === undefined || index === undefined) continue;
    const entry = root.at(listKey, index);
    const field = String(keys[0]);
    if (["hpa", "autoscaler", "scaleSet"].includes(field) && !child(entry.tree, field)) {
      place.error(`${entry.path} has no ${field} to change, and an event cannot add one.`);
      continue;
    }
    const edit = edits.get(entry.path) ?? { listKey: String(listKey), entry, changes: [] };
    edit.changes.push({ keys, value, place });
    edits.set(entry.path, edit);
  }
  return [...edits.values()];
}

interface Outcome {
  state: Tree;
  actions: Action[];
}

/** Plays `set` events in order, each on the spec that the earlier ones left. */
export class SpecEditor {
  private readonly states = new Map<string, Tree>();
  /** Events that repeat go through the same few states, which are therefore checked only once. */
  private readonly statesByText = new Map<string, Tree>();
  private readonly outcomes = new Map<Edit, Map<Tree, Outcome>>();

  constructor(
    private readonly context: ClusterContext,
    private readonly hpaController: HpaControllerSpec,
  ) {}

  apply(edit: Edit): Action[] {
    const before = this.states.get(edit.entry.path) ?? edit.entry.tree;
    if (!before) return [];
    const known = this.outcomes.get(edit) ?? new Map<Tree, Outcome>();
    const outcome = known.get(before) ?? this.play(edit, before);
    this.outcomes.set(edit, known.set(before, outcome));
    this.states.set(edit.entry.path, outcome.state);
    return outcome.actions;
  }

  private play(edit: Edit, before: Tree): Outcome {
    const lasting = edit.changes.filter(({ keys }) => keys[0] !== "replicas");
    const after = lasting.reduce((tree, { keys, value }) => setAt(tree, keys, value, [edit.listKey, "*"]), before);
    const text = edit.entry.path + JSON.stringify(toPlain(after));
    const state = this.statesByText.get(text) ?? after;
    this.statesByText.set(text, state);
    const actions = lasting[0]?.place.blamedFor(() => this.specActions(edit, edit.entry.holding(after))) ?? [];
    const resizes = edit.changes.filter((change) => !lasting.includes(change));
    return { state, actions: [...actions, ...resizes.flatMap((change) => this.resize(edit, change))] };
  }

  private specActions({ listKey }: Edit, entry: Place): Action[] {
    const id = entry.key;
    if (listKey === "workloads") {
      const input = entry.at("hpa").parse(hpa());
      return input ? [{ kind: "setHpa", hpa: buildHpa(input, entry.at("hpa"), id, this.hpaController) }] : [];
    }
    if (listKey === "nodeGroups") {
      const input = entry.parse(nodeGroup());
      if (input) checkSizeLimits(input.minSize ?? 0, input.maxSize, entry);
      return input ? [{ kind: "setGroupSize", group: id, minSize: input.minSize ?? 0, maxSize: input.maxSize }] : [];
    }
    const input = entry.parse(runnerPool());
    if (!input) return [];
    const { autoscaler, scaleSet } = buildRunnerPool({ id, input, place: entry }, this.context);
    if (autoscaler) return [{ kind: "setRunnerAutoscaler", pool: id, autoscaler }];
    if (scaleSet) return [{ kind: "setScaleSet", pool: id, scaleSet }];
    entry.error("an event cannot remove a pool's autoscaler or scaleSet.");
    return [];
  }

  private resize({ listKey, entry }: Edit, { keys, place }: Change): Action[] {
    if (keys.length > 1) place.error("an event sets replicas to a number; it cannot change a series.");
    if (textAt(entry.tree, "kind") === "DaemonSet")
      place.error("a DaemonSet has one pod on each node, and no replicas.");
    if (child(entry.tree, "scaleSet")) place.error("a scale set sizes itself. Set scaleSet.minRunners instead.");
    const replicas = place.parse(count());
    if (replicas === undefined) return [];
    if (listKey === "runners") return [{ kind: "setRunnerReplicas", pool: entry.key, replicas }];
    return [{ kind: "setReplicas", workload: entry.key, replicas }];
  }
}
