// Upstream: kubernetes/plugin/pkg/admission/limitranger/admission.go
import type { LimitRangeItem } from "../../model/admission.js";
import type { Container, PodTemplate } from "../../model/pod-template.js";
import { amountOf, inUnits, type Resources } from "../../model/resources.js";
import type { LimitRangeBreach } from "../../model/workload-decisions.js";
import { effectiveLimits, effectiveRequests } from "../../state/placement/pod-requests.js";

type Amounts = Pick<Container, "requests" | "limits">;
type Breach = Omit<LimitRangeBreach, "limitRange" | "container">;

function stated(resources: Resources, name: string): number | null {
  return Object.hasOwn(resources, name) ? amountOf(resources, name) : null;
}

function* breaches({ requests, limits }: Amounts, item: LimitRangeItem): Generator<Breach, undefined> {
  const breach = (rule: Breach["rule"], resource: string, bound: number, amount: number | null): Breach => ({
    rule,
    resource,
    bound: inUnits(resource, bound),
    amount: amount === null ? null : inUnits(resource, amount),
  });
  for (const [resource, given] of Object.entries(item.defaultLimit)) {
    const request = amountOf(requests, resource);
    if (request > given && amountOf(limits, resource) === given) yield breach("default", resource, given, request);
  }
  for (const [resource, min] of Object.entries(item.min)) {
    const request = stated(requests, resource);
    if (request === null || request < min) yield breach("min", resource, min, request);
  }
  for (const [resource, max] of Object.entries(item.max)) {
    const limit = stated(limits, resource);
    const most = limit === null ? null : Math.max(limit, amountOf(requests, resource));
    if (most === null || most > max) yield breach("max", resource, max, most);
  }
  for (const [resource, bound] of Object.entries(item.maxLimitRequestRatio)) {
    const [request, limit] = [amountOf(requests, resource), amountOf(limits, resource)];
    const amount = request > 0 && limit > 0 ? limit / request : null;
    if (amount === null || amount > bound) yield { rule: "maxLimitRequestRatio", resource, bound, amount };
  }
}

/** The first rule of its namespace's ranges that a pod breaks, once their defaults are filled in. */
export function limitRangeBreach(template: PodTemplate, items: readonly LimitRangeItem[]): LimitRangeBreach | null {
  const wholePod = { name: null, requests: effectiveRequests(template), limits: effectiveLimits(template) };
  for (const item of items) {
    for (const part of item.type === "Pod" ? [wholePod] : [...template.containers, ...template.initContainers]) {
      const breach = breaches(part, item).next().value;
      if (breach) return { limitRange: item.name, container: part.name, ...breach };
    }
  }
  return null;
}
