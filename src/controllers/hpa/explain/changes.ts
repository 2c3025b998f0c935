import { groupedBy } from "../../../engine/collections.js";
import { canGoUnmet } from "../../../model/demand-bounds.js";
import { feeds, type HpaMetric, isOutsideMetric } from "../../../model/metrics-api.js";
import type { MetricSpec } from "../../../model/metrics.js";
import type { WorkloadSpec } from "../../../model/workloads.js";
import { type Basis, type Change, lifted, lowered, raised, steps, weightsOf } from "../../../wording/changes.js";
import { figuresOf } from "../../../wording/figures.js";
import type { HpaSpec } from "../model/spec.js";

/** Above this, pods have next to no room for a rise while new ones start. */
const HIGHEST_UTILIZATION = 85;

/** `index` is the metric's place in the HPA's list. */
function targetOf(
  { type, target }: HpaMetric,
  index: number,
): { key: string; now: number; higher: number[]; lower: number[] } | null {
  const source = `metrics.${index}.${type.charAt(0).toLowerCase()}${type.slice(1)}.target`;
  if (target.averageUtilization !== null) {
    const now = target.averageUtilization;
    return {
      key: `${source}.averageUtilization`,
      now,
      higher: [now + 10, now + 20].filter((value) => value <= HIGHEST_UTILIZATION),
      lower: [0.8, 0.6, 0.4].map((share) => Math.ceil(now * share)),
    };
  }
  const milli = target.averageMilliValue ?? target.milliValue;
  if (milli === null) return null;
  const scaled = (...shares: number[]): number[] => shares.map((share) => Math.ceil(milli * share) / 1000);
  return {
    key: `${source}.${target.averageMilliValue === null ? "value" : "averageValue"}`,
    now: milli / 1000,
    higher: scaled(1.25),
    lower: scaled(0.75, 0.5),
  };
}

function changesOf(
  { scenario, run }: Basis,
  hpa: HpaSpec,
  workload: WorkloadSpec,
  loads: readonly MetricSpec[],
): Change[] {
  const { minReplicas, maxReplicas, metrics, behavior } = hpa;
  const subject = `workloads.${workload.id}`;
  const { peakReplicas, secondsAtMax, scaleDowns, scaleUps } = figuresOf(run, "workloads", subject);
  const weights = weightsOf(run, workload);
  const isJudged = loads.some((load) => load.kind === "queue" || canGoUnmet(load, scenario));
  const caution = isJudged
    ? undefined
    : "The scenario does not say what one of its pods can serve, so the run cannot show a shortage.";
  const tune = (aim: Change["aim"], lever: string, key: string, now: number, values: number[]): Change[] =>
    steps(
      {
        lever,
        subject,
        aim,
        weight: aim === "save" ? weights.save : weights.serve,
        ...(aim === "save" && caution && { caution }),
      },
      { path: `${subject}.hpa.${key}`, field: `HPA of ${workload.id}, spec.${key}`, now },
      values,
    );
  const windowSeconds =
    (behavior?.scaleDown.stabilizationWindowMs ?? scenario.hpaController.downscaleStabilizationMs) / 1000;
  const downWindow = "behavior.scaleDown.stabilizationWindowSeconds";
  return [
    // A second pod is there for a failure, which the run need not hold.
    ...tune("save", "Lower the minReplicas", "minReplicas", minReplicas, lowered(minReplicas, 2)),
    ...metrics.flatMap((metric, index) => {
      const target = targetOf(metric, index);
      return target
        ? [
            ...tune("save", `Raise the ${metric.name} target`, target.key, target.now, target.higher),
            ...tune("serve", `Lower the ${metric.name} target`, target.key, target.now, target.lower),
          ]
        : [];
    }),
    ...tune(
      "save",
      "Shorten the scale-down window",
      downWindow,
      windowSeconds,
      scaleDowns && scaleUps ? [300, 120].filter((seconds) => seconds < windowSeconds) : [],
    ),
    ...tune(
      "serve",
      "Lengthen the scale-down window",
      downWindow,
      windowSeconds,
      scaleDowns ? [900, 3600].filter((seconds) => seconds > windowSeconds) : [],
    ),
    ...tune(
      "serve",
      "Shorten the scale-up window",
      "behavior.scaleUp.stabilizationWindowSeconds",
      (behavior?.scaleUp.stabilizationWindowMs ?? 0) / 1000,
      [0],
    ),
    ...tune(
      "serve",
      "Raise the minReplicas",
      "minReplicas",
      minReplicas,
      raised(minReplicas, Math.min(maxReplicas, peakReplicas ?? 0)),
    ),
    ...tune("limit", "Raise the maxReplicas", "maxReplicas", maxReplicas, secondsAtMax ? lifted(maxReplicas) : []),
  ];
}

/** An HPA with no load holds still, so nothing can be learnt of its settings. */
export function hpaChanges(basis: Basis): Change[] {
  const { workloads, hpas, metrics } = basis.scenario;
  const byId = new Map(workloads.map((workload) => [workload.id, workload]));
  const loadsOf = groupedBy(metrics, (spec) => (spec.kind === "value" ? null : spec.workload));
  const outside = metrics.filter(({ kind }) => kind !== "pods");
  return hpas.flatMap((hpa) => {
    const [workload, loads = []] = [byId.get(hpa.target), loadsOf.get(hpa.target)];
    const isFed = hpa.metrics.some((metric) =>
      (isOutsideMetric(metric) ? outside : loads).some((spec) => feeds(spec, metric)),
    );
    return workload && isFed ? changesOf(basis, hpa, workload, loads) : [];
  });
}
