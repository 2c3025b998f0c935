import type { Container, PodTemplate } from "../../model/pod-template.js";
import { amountOf, type Resources } from "../../model/resources.js";

const POD_LEVEL_RESOURCES = ["cpu", "memory"];

export function requestedResourceNames(template: PodTemplate): string[] {
  const lists = [...template.containers, ...template.initContainers].map((container) => container.requests);
  return [...new Set([...lists, template.podRequests, template.overhead].flatMap((list) => Object.keys(list)))];
}

/** The most that the pod needs at any point of its life. A container that states no request counts as `unstated`. */
export function effectiveRequest(template: PodTemplate, name: string, unstated = 0): number {
  const overhead = amountOf(template.overhead, name);
  if (POD_LEVEL_RESOURCES.includes(name) && Object.hasOwn(template.podRequests, name)) {
    return amountOf(template.podRequests, name) + overhead;
  }
  const requestOf = ({ requests }: Container): number =>
    Object.hasOwn(requests, name) ? amountOf(requests, name) : unstated;
  let sidecars = 0;
  let whileStarting = 0;
  for (const container of template.initContainers) {
    if (container.sidecar) sidecars += requestOf(container);
    else whileStarting = Math.max(whileStarting, sidecars + requestOf(container));
  }
  const whileRunning = template.containers.reduce((sum, container) => sum + requestOf(container), sidecars);
  return Math.max(whileRunning, whileStarting) + overhead;
}

export function effectiveRequests(template: PodTemplate): Resources {
  return Object.fromEntries(requestedResourceNames(template).map((name) => [name, effectiveRequest(template, name)]));
}

/** The same sum over the containers' limits. Overhead adds only to a limit that is set. */
export function effectiveLimits(template: PodTemplate): Resources {
  const asRequests = <Each extends Container>(container: Each): Each => ({ ...container, requests: container.limits });
  const containers = template.containers.map(asRequests);
  const initContainers = template.initContainers.map(asRequests);
  const limited = { ...template, containers, initContainers, podRequests: {} };
  const names = requestedResourceNames({ ...limited, overhead: {} });
  return Object.fromEntries(names.map((name) => [name, effectiveRequest(limited, name)]));
}
