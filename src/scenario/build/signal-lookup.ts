import type { Place } from "../../input/place.js";
import { once } from "../../input/schema/values.js";
import { nameMatcher, suggestion } from "../../model/names.js";
import { nodeName } from "../../model/nodes.js";
import type { Scenario } from "../../model/scenario.js";
import { SIGNALS, type SignalDeclaration } from "../../model/signals.js";
import { fieldOf, scopeOf } from "../../model/subject.js";
import { listSignals, signalFinder, ADDED_SIGNALS, SCOPES } from "../scopes.js";

type Found = [name: string, declaration: SignalDeclaration];

/** Finds a signal, or all that a name with `*` matches. If there is none, it records an error at `place`. */
export type SignalLookup = (name: string, place: Place) => Found[];

function ownerAndField(name: string): [string, string] {
  return [name.slice(0, name.lastIndexOf(".")), name.slice(name.lastIndexOf(".") + 1)];
}

function fixForSignal(name: string, scenario: Scenario): string {
  const [owner, field] = ownerAndField(name);
  if (owner.startsWith("nodes.")) {
    const exists = signalFinder(scenario)(`${owner}.pods`);
    return exists
      ? suggestion(field, Object.keys(SIGNALS.nodes))
      : "No node has that name, and no group would give it.";
  }
  const names = [...listSignals(scenario).keys()];
  const fields = names.map(ownerAndField).flatMap(([other, known]) => (other === owner ? known : []));
  const subject = owner.replace(/^summary\./, "");
  if (!names.some((known) => ownerAndField(known)[0] === subject) && fields.length === 0)
    return suggestion(name, names);
  const added = ADDED_SIGNALS.find(
    ({ scope, signals, figures = {} }) =>
      scope === scopeOf(subject) && Object.hasOwn(subject === owner ? signals : figures, field),
  );
  return added ? `It needs ${added.needs}.` : suggestion(field, fields);
}

function matching(glob: string, scenario: Scenario, listed: readonly Found[]): Found[] {
  const matches = nameMatcher([glob]);
  if (scopeOf(glob) !== "nodes") return listed.filter(([name]) => matches(name));
  const { nodes, machinePools } = scenario;
  // A pool's first node stands for all that it may make.
  const known = [...nodes.map(({ name }) => name), ...machinePools.map(({ name }) => nodeName(name, 1))];
  const name = known.map((node) => `nodes.${node}.${fieldOf(glob)}`).find(matches);
  const signal = name === undefined ? undefined : signalFinder(scenario)(name);
  return signal ? [[glob, signal]] : [];
}

function fixForGlob(glob: string, listed: readonly Found[]): string {
  const [owners, field] = ownerAndField(glob);
  const isOwned = nameMatcher([`${owners}.*`]);
  const fields = new Set(listed.flatMap(([name]) => (isOwned(name) ? fieldOf(name) : [])));
  return fields.size > 0
    ? suggestion(field, fields)
    : `Check that the scenario has ${owners} and that they have ${field}.`;
}

/** Says nothing of a signal that may be missing only because its owner has an error. */
export function signalLookup(scenario: Scenario, root: Place): SignalLookup {
  const find = once(() => signalFinder(scenario));
  const listed = once(() => [...listSignals(scenario)]);
  const incomplete = once(() =>
    [...SCOPES].flatMap(([list, { ids }]) => (ids && ids(scenario).length < root.at(list).items().length ? list : [])),
  );
  return (name, place) => {
    const signal = name.includes("*") ? undefined : find()(name);
    if (signal) return [[name, signal]];
    const found = matching(name, scenario, listed());
    if (found.length > 0) return found;
    const [scope] = name.replace(/^summary\./, "").split(".");
    const isEcho = incomplete().some((list) => list === scope || (scope === "nodes" && list === "nodeGroups"));
    if (isEcho) return [];
    if (name.includes("*")) place.error(`no signal matches "${name}". ${fixForGlob(name, listed())}`);
    else place.error(`there is no signal "${name}". ${fixForSignal(name, scenario)}`);
    return [];
  };
}
