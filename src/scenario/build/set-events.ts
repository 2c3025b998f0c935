import { ALL_INPUTS } from "../../controllers/inputs.js";
import type { ClusterContext } from "../../input/build/context.js";
import type { Settable } from "../../input/controller-input.js";
import type { Place } from "../../input/place.js";
import { boolean, count } from "../../input/schema/values.js";
import { parsePath, PathError, setAt } from "../../input/tree/paths.js";
import { child, entriesAt, type Key, textAt, toPlain, type Tree } from "../../input/tree/tree.js";
import type { Action } from "../../model/events.js";
import type { Scenario } from "../../model/scenario.js";
import { nodeGroup } from "../schema/nodes.js";
import { checkSizeLimits } from "./nodes.js";

const SETTABLE: readonly Settable[] = [
  {
    list: "workloads",
    fields: ["suspend"],
    actions(entry, _context, { workloads }) {
      const place = entry.at("suspend");
      if (workloads.find(({ id }) => id === entry.key)?.batch === null)
        place.error("only a CronJob, or a Job without replicas, can be suspended. Set replicas to 0 instead.");
      const suspended = place.parse(boolean());
      return suspended === undefined ? [] : [{ kind: "setSuspended", workload: entry.key, suspended }];
    },
    resize(entry, replicas, place) {
      if (textAt(entry.tree, "kind") === "DaemonSet")
        place.error("a DaemonSet has one pod on each node, and no replicas.");
      if (textAt(entry.tree, "kind") === "ScaledJob")
        place.error("a ScaledJob has no replicas. Set keda.minReplicaCount.");
      return { kind: "setReplicas", workload: entry.key, replicas };
    },
  },
  ...ALL_INPUTS.flatMap(({ settable = [] }) => settable),
  {
    list: "nodeGroups",
    fields: ["minSize", "maxSize"],
    actions(entry) {
      const { minSize = 0, maxSize } = entry.parse(nodeGroup()) ?? {};
      if (maxSize === undefined) return [];
      checkSizeLimits(minSize, maxSize, entry);
      return [{ kind: "setGroupSize", group: entry.key, minSize, maxSize }];
    },
  },
];

function settableAt(listKey: Key | undefined, field: Key | undefined): Settable | undefined {
  return SETTABLE.find(
    ({ list, fields, resize }) => list === listKey && (field === "replicas" ? resize : fields.includes(String(field))),
  );
}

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
    if (settableAt(keys[0], keys[2])) return keys;
    const objects = SETTABLE.flatMap(({ fields, areObjects }) =>
      areObjects ? fields.map((field) => `${field}.*, `) : [],
    );
    const ofList = SETTABLE.find(
      ({ list, fields, areObjects }) => list === keys[0] && !areObjects && fields.length > 2,
    );
    place.error(
      ofList
        ? `an event can set only ${ofList.fields.join(", ")} and replicas here.`
        : `an event can set only replicas, suspend, ${objects.join("")}or a group's minSize or maxSize.`,
    );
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
    if (field !== "replicas" && settableAt(listKey, field)?.areObjects && !child(entry.tree, field)) {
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
    private readonly scenario: Scenario,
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

  private specActions({ listKey, changes }: Edit, entry: Place): Action[] {
    const changed = new Set(
      changes.flatMap(({ keys: [field] }) => (field === "replicas" ? [] : (settableAt(listKey, field) ?? []))),
    );
    return [...changed].flatMap((settable) => settable.actions(entry, this.context, this.scenario));
  }

  private resize({ listKey, entry }: Edit, { keys, place }: Change): Action[] {
    if (keys.length > 1) place.error("an event sets replicas to a number; it cannot change a series.");
    const replicas = place.parse(count());
    const action =
      replicas === undefined ? undefined : settableAt(listKey, "replicas")?.resize?.(entry, replicas, place);
    return action ? [action] : [];
  }
}
