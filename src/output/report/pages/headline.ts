import { ALL_EXPLAINERS } from "../../../controllers/explainers.js";
import { canGoUnmet, isDemand } from "../../../model/demand-bounds.js";
import { counted, formatValue } from "../../../model/numbers.js";
import type { Figures, Summary } from "../../../model/run.js";
import { hasUnlimitedCapacity, type Scenario } from "../../../model/scenario.js";
import { type Currency, inCurrency } from "../../../model/signals.js";
import { type HeadlineFigure, worstOf } from "../../../wording/figures.js";

function nodeFigures(summary: Figures<"cluster">, currency: Currency): HeadlineFigure[] {
  const { cost, nodeHours, peakNodes, idleCoreHours, pendingPodMinutes, evictions } = summary;
  const idle = `${formatValue(idleCoreHours, "hours")} idle core-hours`;
  const pending = `and ${counted(evictions ?? 0, "eviction")}`;
  return [
    cost === null
      ? { label: "Node-hours", value: nodeHours, unit: "hours", remark: "no cost: a price is missing" }
      : {
          label: "Cost",
          value: cost,
          unit: inCurrency("money", currency),
          remark: `${formatValue(nodeHours, "hours")} node-hours`,
        },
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
    : scenario.metrics.some((metric) => isDemand(metric) && !canGoUnmet(metric, scenario))
      ? "but nothing bounds what some pods serve"
      : "all of it was served";
  return [replicas, { label: "Demand unmet for", value: secondsUnmet, unit: "seconds", remark, isTrouble }];
}

function queueFigures({ metrics }: Summary): HeadlineFigure[] {
  const slowest = worstOf(metrics, ({ waitP95 }) => waitP95);
  if (!slowest) return [];
  const { waitP95, waitMax } = slowest.figures;
  return [
    {
      label: "Message wait, p95",
      value: waitP95,
      unit: "seconds",
      remark: `${slowest.whose}${formatValue(waitMax, "seconds")} at most`,
    },
  ];
}

/** The few figures that say most about a run. Of several workloads or pools, they take the largest or the worst. */
export function headlineFigures(summary: Summary, scenario: Scenario): HeadlineFigure[] {
  return [
    ...(hasUnlimitedCapacity(scenario) ? [] : nodeFigures(summary, scenario.currency)),
    ...workloadFigures(summary, scenario),
    ...queueFigures(summary),
    ...ALL_EXPLAINERS.flatMap(({ headline }) => headline?.(summary) ?? []),
  ];
}
