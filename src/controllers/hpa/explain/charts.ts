import type { Track } from "../../../engine/track.js";
import { isOutsideMetric } from "../../../model/metrics-api.js";
import type { WorkloadSpec } from "../../../model/workloads.js";
import { limitLine, type ChartSource, type WorkloadCharts } from "../../../wording/charts.js";
import { settingTrack } from "../../../wording/tracks.js";
import type { HpaSpec } from "../model/spec.js";
import { cpuUtilizationTarget } from "./metrics.js";

function cpuTarget(hpa: HpaSpec): number | null {
  const percent = cpuUtilizationTarget(hpa);
  return percent === null ? null : percent / 100;
}

export function hpaCharts({ scenario }: ChartSource, { id }: WorkloadSpec): WorkloadCharts {
  const first = scenario.hpas.find(({ target }) => target === id);
  const changes = scenario.events.filter((event) => event.kind === "setHpa").filter(({ hpa }) => hpa.target === id);
  const setting = (read: (hpa: HpaSpec) => number | null): Track =>
    settingTrack(
      first ? read(first) : null,
      changes.map(({ atMs, hpa }) => [atMs, read(hpa)]),
    );
  const outside = (first?.metrics ?? []).filter(isOutsideMetric);
  const maxReplicas = setting((hpa) => hpa.maxReplicas);
  return {
    metricIds: scenario.metrics.filter((spec) => outside.some(({ name }) => name === spec.name)).map((spec) => spec.id),
    cpuLines: limitLine("HPA target", setting(cpuTarget)),
    replicaLines: limitLine("maxReplicas", maxReplicas),
  };
}
