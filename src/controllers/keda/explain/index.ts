import type { WorkloadSpec } from "../../../model/workloads.js";
import { type ChartSource, limitLine, signalTrack, type WorkloadCharts } from "../../../wording/charts.js";
import type { Explainer } from "../../../wording/explainer.js";
import { settingTrack } from "../../../wording/tracks.js";
import type { KedaDecision } from "../model/decisions.js";
import { metricIdsOf } from "../model/spec.js";
import { kedaChanges } from "./changes.js";
import { COLD_START_FINDINGS, detectColdStarts } from "./cold-starts.js";
import { detectScalerSymptoms, SCALER_FINDINGS } from "./findings.js";
import { describeKedaDecision } from "./wording.js";
import { explainCount } from "./workload.js";

function kedaCharts(source: ChartSource, { id }: WorkloadSpec): WorkloadCharts {
  const { scalers, events, metrics } = source.scenario;
  const spec = scalers.find(({ target }) => target === id);
  if (!spec) return {};
  const changes = events.flatMap((event): [number, number][] =>
    event.kind === "setScaler" && event.scaler.target === id ? [[event.atMs, event.scaler.maxReplicas]] : [],
  );
  const metricIds = metricIdsOf(spec);
  const queues = metrics.filter((metric) => metric.kind === "queue" && metric.workload === id);
  return {
    metricIds,
    charts: queues.map((queue) => ({
      title: `Wait of the oldest message in ${queue.name}`,
      unit: "seconds",
      about: [`metrics.${queue.id}`, `workloads.${id}`],
      lines: [
        {
          label: "wait",
          tone: "trouble",
          style: "line",
          track: signalTrack(source, `metrics.${queue.id}.wait`),
          compared: true,
        },
      ],
    })),
    replicaLines: limitLine("maxReplicaCount", settingTrack(spec.maxReplicas, changes)),
  };
}

export const KEDA_EXPLAINER: Explainer<KedaDecision> = {
  describe: describeKedaDecision,
  explain: () => null,
  explainCount,
  changes: kedaChanges,
  detectors: [detectColdStarts, detectScalerSymptoms],
  workloadCharts: kedaCharts,
  markEvent: (event) =>
    event.kind === "setScaler"
      ? ["change", `workloads.${event.scaler.target}`, `${event.scaler.target}: ${event.scaler.kind} changed`]
      : null,
};

export const KEDA_FINDINGS = { ...COLD_START_FINDINGS, ...SCALER_FINDINGS };
