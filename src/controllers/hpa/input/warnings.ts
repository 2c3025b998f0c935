import { groupedBy } from "../../../engine/collections.js";
import type { Place } from "../../../input/place.js";
import { feeds, type HpaMetric, isOutsideMetric } from "../../../model/metrics-api.js";
import type { MetricSpec } from "../../../model/metrics.js";
import { nearestName } from "../../../model/names.js";
import { runningContainers, type PodTemplate } from "../../../model/pod-template.js";
import { type WorkloadSpec, hasScale } from "../../../model/workloads.js";
import type { HpaSpec } from "../model/spec.js";

function missingRequest({ type, name, container, target }: HpaMetric, template: PodTemplate): string | null {
  if (type !== "Resource" && type !== "ContainerResource") return null;
  const measured = runningContainers(template).filter((each) => container === null || each.name === container);
  if (measured.length === 0) return `the pods have no container "${container}"`;
  if (target.averageUtilization === null || (container === null && Object.hasOwn(template.podRequests, name)))
    return null;
  const lacking = measured.find(({ requests }) => !Object.hasOwn(requests, name));
  return lacking ? `container "${lacking.name}" has no ${name} request to measure utilization against` : null;
}

function fixForMetric({ type, name, selector }: HpaMetric, target: string, names: Iterable<string>): string {
  const nearest = nearestName(name, names);
  if (nearest !== null && nearest !== name) return `Is it the one named "${nearest}"?`;
  if (!isOutsideMetric({ type })) return `Add { workload: ${target}, name: ${name}, total: … }.`;
  return `Add { name: ${name}, ${selector.length > 0 ? "labels: { … }, " : ""}value: … }.`;
}

/** Warns of HPAs that the API server accepts but that cannot work. */
export function warnOfIdleHpas(
  hpas: readonly { spec: HpaSpec; place: Place }[],
  workloads: readonly WorkloadSpec[],
  metrics: readonly MetricSpec[],
): void {
  const byId = new Map(workloads.map((workload) => [workload.id, workload]));
  const byName = groupedBy(metrics, ({ name }) => name);
  for (const { spec, place } of hpas) {
    const workload = byId.get(spec.target);
    if (!workload) continue;
    if (!hasScale(workload)) {
      place.warn(`a ${workload.kind} cannot be scaled, so this HPA reports FailedGetScale.`);
      continue;
    }
    spec.metrics.forEach((metric, index) => {
      const fault = missingRequest(metric, workload.template);
      if (fault) place.at("metrics", index).warn(`this metric always fails: ${fault}.`, "HPA metrics that always fail");
      if (
        byName
          .get(metric.name)
          ?.some((entry) => feeds(entry, metric) && (entry.kind !== "pods" || entry.workload === spec.target))
      )
        return;
      const fix = fixForMetric(metric, spec.target, byName.keys());
      const message = `no entry of metrics describes "${metric.name}", so the HPA finds it unavailable. ${fix}`;
      place.at("metrics", index).warn(message, "HPA metrics that no entry describes");
    });
  }
}
