import { highest } from "../../../engine/collections.js";
import type { Figures, Summary } from "../../../model/run.js";
import { hasUnlimitedCapacity, type Scenario } from "../../../model/scenario.js";
import type { Unit } from "../../../model/signals.js";
import { counted, formatValue } from "../../../wording/numbers.js";

export interface HeadlineFigure {
  label: string;
  value: number | null;
  unit: Unit;
  remark: string;
  isTrouble?: boolean;
}

function sumOf<Field extends string>(
  byId: Record<string, Record<Field, number | null>>,
  field: NoInfer<Field>,
): number {
  return Object.values(byId).reduce((sum, figures) => sum + (figures[field] ?? 0), 0);
}

/** The entry with the highest figure, and a way to say whose it is where there are several. */
function worstOf<Entry>(
  byId: Record<string, Entry>,
  read: (figures: Entry) => number | null,
): { figures: Entry; whose: string } | null {
  const entries = Object.entries(byId).filter(([, figures]) => read(figures) !== null);
  const worst = highest(entries, ([, figures]) => read(figures) ?? 0);
  return worst ? { figures: worst[1], whose: entries.length > 1 ? `${worst[0]}: ` : "" } : null;
}

function nodeFigures(summary: Figures<"cluster">): HeadlineFigure[] {
  const { cost, nodeHours, peakNodes, idleCoreHours, pendingPodMinutes, evictions } = summary;
  const idle = `${formatValue(idleCoreHours, "hours")} idle core-hours`;
  const pending = `and ${counted(evictions ?? 0, "eviction")}`;
  return [
    cost === null
      ? { label: "Node-hours", value: nodeHours, unit: "hours", remark: "no cost: a price is missing" }
      : { label: "Cost", value: cost, unit: "money", remark: `${formatValue(nodeHours, "hours")} node-hours` },
    { label: "Peak nodes", value: peakNodes, unit: "count", remark: idle },
    { label: "Pending pod-minutes", value: pendingPodMinutes, unit: "minutes", remark: pending },
  ];
}

function workloadFigures({ workloads }: Summary, scenario: Scenario): HeadlineFigure[] {
  const daemonSets = new Set(scenario.workloads.filter(({ kind }) => kind === "DaemonSet").map(({ id }) => id));
  const scaled = Object.fromEntries(Object.entries(workloads).filter(([id]) => !daemonSets.has(id)));
  const largest = worstOf(scaled, ({ peakReplicas }) => peakReplicas);
  if (!largest) return [];
  const { peakReplicas, scaleUps, scaleDowns } = largest.figures;
  const changes = `${largest.whose}${scaleUps} up, ${scaleDowns} down`;
  const replicas: HeadlineFigure = { label: "Peak replicas", value: peakReplicas, unit: "count", remark: changes };
  const starved = worstOf(workloads, ({ secondsUnmet, unmetFraction }) =>
    unmetFraction === null ? null : secondsUnmet,
  );
  if (!starved) return [replicas];
  const { secondsUnmet, unmetFraction } = starved.figures;
  const isTrouble = (secondsUnmet ?? 0) > 0;
  const remark = isTrouble
    ? `${starved.whose}${formatValue(unmetFraction, "fraction")} of demand`
    : "all of it was served";
  return [replicas, { label: "Demand unmet for", value: secondsUnmet, unit: "seconds", remark, isTrouble }];
}

function runnerFigures({ runners }: Summary): HeadlineFigure[] {
  if (Object.keys(runners).length === 0) return [];
  const slowest = worstOf(runners, ({ waitP95 }) => waitP95);
  const longest = slowest ? `${slowest.whose}longest ${formatValue(slowest.figures.waitMax, "seconds")}` : "no job";
  const lost = sumOf(runners, "jobsLost") + sumOf(runners, "jobsTimedOut");
  const ends = `${sumOf(runners, "jobsUnfinished")} unfinished${lost > 0 ? `, ${lost} lost or timed out` : ""}`;
  const idle = `${formatValue(sumOf(runners, "idleHours"), "hours")} of them idle`;
  return [
    { label: "Jobs", value: sumOf(runners, "jobs"), unit: "count", remark: ends, isTrouble: lost > 0 },
    { label: "Job wait, p95", value: slowest?.figures.waitP95 ?? null, unit: "seconds", remark: longest },
    { label: "Runner-hours", value: sumOf(runners, "runnerHours"), unit: "hours", remark: idle },
  ];
}

/** The few figures that say most about a run. Of several workloads or pools, they take the largest or the worst. */
export function headlineFigures(summary: Summary, scenario: Scenario): HeadlineFigure[] {
  return [
    ...(hasUnlimitedCapacity(scenario) ? [] : nodeFigures(summary)),
    ...workloadFigures(summary, scenario),
    ...runnerFigures(summary),
  ];
}
