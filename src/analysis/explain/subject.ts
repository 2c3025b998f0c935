import type { Scenario } from "../../model/scenario.js";
import { isPossibleNode } from "../../model/signals.js";

export interface Subject {
  scope: "workloads" | "runners" | "nodeGroups" | "nodes";
  id: string;
  /** `SCOPE.ID`, as in decisions and signals. */
  name: string;
}

function subjectIn(scope: Subject["scope"], id: string): Subject {
  return { scope, id, name: `${scope}.${id}` };
}

/** The subjects that the scenario names. Its groups' own nodes are not among them. */
export function listedSubjects({ workloads, hpas, runners, nodeGroups, nodes }: Scenario): Subject[] {
  const workloadIds = new Set([...workloads.map(({ id }) => id), ...hpas.map(({ target }) => target)]);
  return [
    ...[...workloadIds].map((id) => subjectIn("workloads", id)),
    ...runners.map(({ id }) => subjectIn("runners", id)),
    ...nodeGroups.map(({ name }) => subjectIn("nodeGroups", name)),
    ...nodes.map(({ name }) => subjectIn("nodes", name)),
  ];
}

/** What the text may mean: by its full name, else by its id, else by its id less the namespace. */
export function findSubjects(scenario: Scenario, written: string): Subject[] {
  const node = written.replace(/^nodes\./, "");
  const listed = listedSubjects(scenario);
  const unlisted = isPossibleNode(scenario, node) && !scenario.nodes.some(({ name }) => name === node);
  const subjects = unlisted ? [...listed, subjectIn("nodes", node)] : listed;
  const withoutNamespace = ({ scope, id }: Subject): boolean => {
    const name = id.slice(id.indexOf("/") + 1);
    return written === name || written === `${scope}.${name}`;
  };
  const readings = [
    subjects.filter(({ name }) => name === written),
    // A name that the scenario gives wins over one that a group might give.
    listed.filter(({ id }) => id === written),
    subjects.filter(withoutNamespace),
  ];
  return readings.find((matches) => matches.length > 0) ?? [];
}

/** Null for a node of no group. */
export function groupOfNode({ nodes }: Scenario, node: string): string | null {
  const listed = nodes.find(({ name }) => name === node);
  return listed ? listed.group : node.slice(0, node.lastIndexOf("-"));
}
