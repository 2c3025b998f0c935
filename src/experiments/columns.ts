import { hasOwnBound } from "../model/demand-bounds.js";
import { usageError } from "../model/diagnostics.js";
import { nearestName } from "../model/names.js";
import { hasUnlimitedCapacity, type Scenario } from "../model/scenario.js";
import { partsOf } from "../model/subject.js";
import { listSignals, SCOPES } from "../scenario/scopes.js";
import type { Axis } from "./axis.js";
import { overAllIds } from "./measure.js";

/** Figures by which users are served well or badly. */
const SERVICE_FIELDS = /^(wait.*|secondsUnmet|unmetFraction|pendingP95|pendingPodMinutes|jobs(Lost|TimedOut))$/;
const MOST_DEFAULT_COLUMNS = 5;

export interface ColumnChoices {
  cost?: string;
  service?: string;
  show?: readonly string[];
}

/** Every measure that the scenario has. */
function listMeasures(scenario: Scenario): string[] {
  const figures = [...listSignals(scenario).keys()].filter((name) => name.startsWith("summary."));
  return [...new Set([...figures, ...figures.map(overAllIds)])];
}

/** The measure that a flag names, with or without `summary.`. `others` are further names that the flag takes. */
export function findMeasure(scenario: Scenario, flag: string, name: string, others: readonly string[] = []): string {
  const measures = listMeasures(scenario);
  const found = measures.find((measure) => measure === name || measure === `summary.${name}`);
  if (found) return found;
  const known = [
    ...measures.map((measure) => (name.startsWith("summary.") ? measure : measure.slice("summary.".length))),
    ...others,
  ];
  const nearest = known.find((each) => each.endsWith(`.${name}`)) ?? nearestName(name, known);
  const fix = nearest ? `Did you mean "${nearest}"?` : "Name one such as cost or workloads.ID.secondsUnmet.";
  const what =
    others.length > 0
      ? "neither a summary figure of this scenario nor a varied path"
      : "not a summary figure of this scenario";
  throw usageError(`${flag} ${name}: this is ${what}. ${fix}`);
}

/** One figure of the only id or the only varied one, and else of them all. */
function figureOf(scope: string, ids: readonly string[], field: string, axes: readonly Axis[]): string {
  const varied = ids.filter((id) => axes.some(({ path }) => path.startsWith(`${scope}.${id}.`)));
  const [only, ...others] = varied.length > 0 ? varied : ids;
  return `summary.${scope}.${only !== undefined && others.length === 0 ? only : "*"}.${field}`;
}

/** What is given to one workload may be taken from another, so service is judged over them all. */
function ofEveryone(scenario: Scenario, measure: string): string {
  const ids = SCOPES.get(partsOf(measure).scope)?.ids?.(scenario) ?? [];
  return ids.length > 1 ? overAllIds(measure) : measure;
}

function defaultColumns(scenario: Scenario, axes: readonly Axis[]): { cost: string; service: string; more: string[] } {
  const { machinePools, nodes, workloads, runners, metrics, expectations } = scenario;
  const ofWorkloads = (field: string): string =>
    figureOf(
      "workloads",
      workloads.map(({ id }) => id),
      field,
      axes,
    );
  const ofRunners = (field: string): string =>
    figureOf(
      "runners",
      runners.map(({ id }) => id),
      field,
      axes,
    );
  const expected = expectations
    .flatMap(({ checks }) => checks.map(({ signal, glob }) => (glob === undefined ? signal : overAllIds(signal))))
    .filter((signal) => signal.startsWith("summary."));
  const variesRunners = axes.some(({ path }) => /^(runners|runnerController|jobs)\./.test(path));
  const aboutRunners = runners.length > 0 && (variesRunners || metrics.length === 0);
  const hasNodes = !hasUnlimitedCapacity(scenario);
  const arePriced =
    machinePools.length > 0
      ? machinePools.every(({ hasPrices }) => hasPrices)
      : nodes.every(({ pricePerHour }) => pricePerHour);
  const ofMachines = arePriced ? "summary.cost" : "summary.nodeHours";
  const ofPods = aboutRunners ? ofRunners("runnerHours") : ofWorkloads("podHours");
  const queues = metrics.flatMap(({ id, kind }) => (kind === "queue" ? id : []));
  const hasBounds = metrics.some((metric) => hasOwnBound(metric, scenario));
  const ofPodWaits = hasNodes && !hasBounds ? "summary.pendingPodMinutes" : ofWorkloads("secondsUnmet");
  const waiting =
    scenario.scalers.length > 0 && queues.length > 0 && !hasBounds
      ? figureOf("metrics", queues, "waitP95", axes)
      : ofPodWaits;
  return {
    cost: hasNodes ? ofMachines : ofPods,
    service: ofEveryone(
      scenario,
      expected.find((name) => SERVICE_FIELDS.test(partsOf(name).field)) ??
        (aboutRunners ? ofRunners("waitP95") : waiting),
    ),
    more: [
      ...expected,
      hasNodes ? "summary.peakNodes" : aboutRunners ? ofRunners("peakRunners") : ofWorkloads("peakReplicas"),
    ],
  };
}

/** The measures that a table shows: the cost, the service, then any others. */
export function chooseColumns(scenario: Scenario, axes: readonly Axis[], choices: ColumnChoices): string[] {
  const defaults = defaultColumns(scenario, axes);
  const cost = choices.cost === undefined ? defaults.cost : findMeasure(scenario, "--cost", choices.cost);
  const service =
    choices.service === undefined ? defaults.service : findMeasure(scenario, "--service", choices.service);
  const shown = choices.show?.map((name) => findMeasure(scenario, "--show", name));
  const others = [...new Set(shown ?? defaults.more)].filter((name) => name !== cost && name !== service);
  return [cost, service, ...(shown ? others : others.slice(0, MOST_DEFAULT_COLUMNS - 2))];
}
