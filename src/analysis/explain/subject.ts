import { isPossibleNode, type Scenario } from "../../model/scenario.js";
import { subjectIn, type Subject } from "../../model/subject.js";
import { SCOPES_AS_SHOWN, ADDED_SIGNALS } from "../../scenario/scopes.js";

/** The subjects that the scenario names. Its groups' own nodes are not among them. */
export function listedSubjects(scenario: Scenario): Subject[] {
  return SCOPES_AS_SHOWN.flatMap(([scope, { noun, ids }]) => {
    const added = ADDED_SIGNALS.flatMap((each) => (each.scope === scope ? each.ids(scenario) : []));
    return noun && ids ? [...new Set([...ids(scenario), ...added])].map((id) => subjectIn(scope, id)) : [];
  });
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
