import { ALL_EXPLAINERS } from "../../controllers/explainers.js";
import { groupedBy, type NonEmpty } from "../../engine/collections.js";
import { listed } from "../../model/names.js";
import { subjectName } from "../../model/subject.js";
import { type Basis, type Change, united } from "../../wording/changes.js";
import { machineChanges } from "./machine-changes.js";
import { workloadChanges } from "./workload-changes.js";

/** With one lever, so many subjects are tried alone, and so many together. */
const MOST_ALONE = 3;
const MOST_TOGETHER = 50;

export function merged(title: string, changes: readonly Change[]): Change {
  return { lever: title, subject: null, title, aim: "save", ...united(changes) };
}

/** One workload's pods seldom free a node, so a lever is also pulled on many at once, by its mildest step. */
function forOneLever(changes: NonEmpty<Change>): Change[] {
  const bySubject = [...groupedBy(changes, ({ subject }) => subject).values()].sort(
    (a, b) => (b[0].weight ?? 0) - (a[0].weight ?? 0),
  );
  const alone = bySubject.slice(0, MOST_ALONE).flat();
  if (bySubject.length === 1) return alone;
  const mildest = bySubject.slice(0, MOST_TOGETHER).map(([first]) => first);
  const names = listed(
    mildest.map(({ subject }) => subjectName(subject ?? "")),
    3,
  );
  return [...alone, merged(`${changes[0].lever}: ${names}`, mildest)];
}

/** A ceiling that is lifted may only uncover the next. */
function everyLimit(changes: readonly Change[]): Change[] {
  const ceilings = [
    ...groupedBy(
      changes.filter(({ aim }) => aim === "limit" || aim === "spare"),
      ({ lever, subject }) => `${lever} ${subject}`,
    ).values(),
  ];
  if (ceilings.length < 2 || !changes.some(({ aim }) => aim === "limit")) return [];
  return [0, -1].map((step) =>
    merged(
      "Raise the limits together",
      ceilings.flatMap((values) => values.at(step) ?? []),
    ),
  );
}

/** The changes worth a run. Those that cost more are tried only where there is an expectation to fix. */
export function candidatesFor(basis: Basis, hasFailures: boolean): Change[] {
  const all = [
    ...ALL_EXPLAINERS.flatMap((explainer) => explainer.changes(basis)),
    ...machineChanges(basis),
    ...workloadChanges(basis),
  ];
  const wanted = all.filter(({ aim }) => aim === "save" || (hasFailures && aim !== "spare"));
  const tried = [
    ...[...groupedBy(wanted, ({ lever }) => lever).values()].flatMap(forOneLever),
    ...(hasFailures ? everyLimit(all) : []),
  ];
  const distinct = groupedBy(tried, ({ edits }) =>
    JSON.stringify(edits.map(({ path, value }) => [path, value]).sort()),
  );
  return [...distinct.values()].map(([first]) => first);
}
