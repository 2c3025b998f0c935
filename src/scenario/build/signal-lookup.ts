import type { Place } from "../../input/place.js";
import { once } from "../../input/schema/values.js";
import { suggestion } from "../../model/names.js";
import type { Scenario } from "../../model/scenario.js";
import { SIGNALS, type SignalDeclaration } from "../../model/signals.js";
import { scopeOf } from "../../model/subject.js";
import { listSignals, signalFinder, ADDED_SIGNALS, SCOPES } from "../scopes.js";

/** Finds a signal, or records an error at `place`. */
export type SignalLookup = (name: string, place: Place) => SignalDeclaration | undefined;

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
  if (fields.length === 0) return suggestion(name, names);
  const added = ADDED_SIGNALS.find(({ scope, signals }) => scope === scopeOf(owner) && Object.hasOwn(signals, field));
  return added ? `It needs ${added.needs}.` : suggestion(field, fields);
}

/** Says nothing of a signal that may be missing only because its owner has an error. */
export function signalLookup(scenario: Scenario, root: Place): SignalLookup {
  const find = once(() => signalFinder(scenario));
  const incomplete = once(() =>
    [...SCOPES].flatMap(([list, { ids }]) => (ids && ids(scenario).length < root.at(list).items().length ? list : [])),
  );
  return (name, place) => {
    const signal = find()(name);
    if (signal) return signal;
    const [scope] = name.replace(/^summary\./, "").split(".");
    const isEcho = incomplete().some((list) => list === scope || (scope === "nodes" && list === "nodeGroups"));
    if (!isEcho) place.error(`there is no signal "${name}". ${fixForSignal(name, scenario)}`);
    return undefined;
  };
}
