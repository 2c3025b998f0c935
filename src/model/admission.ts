import type { Container, PodTemplate } from "./pod-template.js";
import type { Resources } from "./resources.js";

/** One entry of a LimitRange, with the API server's fallbacks filled in. */
export interface LimitRangeItem {
  /** The LimitRange's. */
  name: string;
  namespace: string;
  type: "Container" | "Pod";
  min: Resources;
  max: Resources;
  defaultLimit: Resources;
  defaultRequest: Resources;
  maxLimitRequestRatio: Readonly<Record<string, number>>;
}

/** One key under a ResourceQuota's `hard` that pods use up. */
export interface QuotaLimit {
  /** The ResourceQuota's. */
  name: string;
  namespace: string;
  /** As written, such as `requests.cpu`. */
  key: string;
  /** Each pod counts as a request of 1 for `pods`. */
  of: "requests" | "limits";
  resource: string;
  hard: number;
}

export interface AdmissionSpec {
  limitRanges: readonly LimitRangeItem[];
  quotas: readonly QuotaLimit[];
}

/** The template as the namespace's LimitRanges fill it in. The first default for a resource wins. */
export function withLimitRangeDefaults(template: PodTemplate, { limitRanges }: AdmissionSpec): PodTemplate {
  const items = limitRanges.filter(({ namespace, type }) => namespace === template.namespace && type === "Container");
  if (items.length === 0) return template;
  const filled = <Each extends Container>(container: Each): Each =>
    items.reduce(
      (own, { defaultRequest, defaultLimit }) => ({
        ...own,
        requests: { ...defaultRequest, ...own.requests },
        limits: { ...defaultLimit, ...own.limits },
      }),
      container,
    );
  const { containers, initContainers } = template;
  return { ...template, containers: containers.map(filled), initContainers: initContainers.map(filled) };
}
