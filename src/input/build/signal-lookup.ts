import type { Scenario } from "../../model/scenario.js";
import { listSignals, signalFinder, SIGNALS, type SignalDeclaration } from "../../model/signals.js";
import { suggestion } from "../../model/names.js";
import type { Place } from "../place.js";
import { once } from "../schema/values.js";

/** Finds a signal, or records an error at `place`. */
export type SignalLookup = (name: string, place: Place) => SignalDeclaration | undefined;

const OWNER_LISTS = ["workloads", "nodeGroups", "nodes", "runners", "metrics", "observed"] as const;

function ownerAndField(name: string): [string, string] {
  return [name.slice(0, name.lastIndexOf(".")), name.slice(name.lastIndexOf(".") + 1)];
}

function mendForSignal(name: string, scenario: Scenario): string {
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
  const needsHpa = owner.startsWith("workloads.") && Object.hasOwn(SIGNALS.workloads, field);
  return needsHpa ? "It needs a workload that exists and has an HPA." : suggestion(field, fields);
}

/** Says nothing of a signal that may be missing only because its owner has an error. */
export function signalLookup(scenario: Scenario, root: Place): SignalLookup {
  const find = once(() => signalFinder(scenario));
  const incomplete = once(() => OWNER_LISTS.filter((list) => scenario[list].length < root.at(list).items().length));
  return (name, place) => {
    const signal = find()(name);
    if (signal) return signal;
    const [scope] = name.replace(/^summary\./, "").split(".");
    const isEcho = incomplete().some((list) => list === scope || (scope === "nodes" && list === "nodeGroups"));
    if (!isEcho) place.error(`there is no signal "${name}". ${mendForSignal(name, scenario)}`);
    return undefined;
  };
}
