import type { PodMetricSpec } from "../../model/metrics.js";
import type { MetricQuery } from "../../model/metrics-api.js";
import { runningContainers, type PodTemplate } from "../../model/pod-template.js";
import { amountOf, type Resources } from "../../model/resources.js";
import type { PodLoad, SampledPod } from "./pod-load.js";

function milliAmountOf(resources: Resources, name: string): number {
  return amountOf(resources, name) * (name === "cpu" ? 1 : 1000);
}

function containerOf({ container }: PodMetricSpec, template: PodTemplate): string | undefined {
  return container ?? template.containers[0]?.name;
}

/** The limit of the container that an entry describes; Infinity if it has none. */
export function milliLimitOf(spec: PodMetricSpec, template: PodTemplate): number {
  const container = runningContainers(template).find(({ name }) => name === containerOf(spec, template));
  return milliAmountOf(container?.limits ?? {}, spec.name) || Infinity;
}

/** A pod's loads, container by container. Nearly every pod has just one, which a linked list reaches fastest. */
interface Term {
  load: PodLoad;
  /** Set on a container's last load. */
  milliLimit: number | null;
  next: Term | null;
}

function prepend(loads: readonly PodLoad[], milliLimit: number, rest: Term | null): Term | null {
  return loads.reduce((next, load, index) => ({ load, milliLimit: index === 0 ? milliLimit : null, next }), rest);
}

/** How one metric reads on the pods of one template. */
export class UsageReader {
  readonly milliRequest: number = 0;
  /** A container that states no request for the resource. */
  readonly withoutRequest: string | null = null;
  readonly lacksContainer: boolean = false;
  private readonly terms: Term | null;

  /** `loads` are those that feed the query. */
  constructor(query: MetricQuery, template: PodTemplate, loads: readonly PodLoad[]) {
    if (query.type === "Pods") {
      this.terms = prepend(loads, Infinity, null);
      return;
    }
    const containers = runningContainers(template).filter(({ name }) => (query.container ?? name) === name);
    this.lacksContainer = query.container !== null && containers.length === 0;
    this.terms = containers.reduce<Term | null>((rest, { name }) => {
      const own = loads.filter(({ spec }) => containerOf(spec, template) === name);
      return own[0] ? prepend(own, milliLimitOf(own[0].spec, template), rest) : rest;
    }, null);
    if (query.container === null && Object.hasOwn(template.podRequests, query.name)) {
      this.milliRequest = milliAmountOf(template.podRequests, query.name);
      return;
    }
    this.milliRequest = containers.reduce((sum, { requests }) => sum + milliAmountOf(requests, query.name), 0);
    this.withoutRequest = containers.find(({ requests }) => !Object.hasOwn(requests, query.name))?.name ?? null;
  }

  milliUsageAt(timeMs: number, pod: SampledPod, sharingPods: number, rank = 0): number {
    let podUsage = 0;
    let containerUsage = 0;
    for (let term = this.terms; term; term = term.next) {
      containerUsage += term.load.milliUsageAt(timeMs, pod, sharingPods, rank);
      if (term.milliLimit === null) continue;
      podUsage += Math.min(containerUsage, term.milliLimit);
      containerUsage = 0;
    }
    return podUsage;
  }
}

/** Returns a look-up that makes each template's reader once. */
export function usageReadersFor(query: MetricQuery, loads: readonly PodLoad[]): (template: PodTemplate) => UsageReader {
  const readers = new WeakMap<PodTemplate, UsageReader>();
  // Most owners have one template, and a WeakMap is slow to ask.
  let lastTemplate: PodTemplate | undefined;
  let reader: UsageReader | undefined;
  return (template) => {
    if (template !== lastTemplate) reader = readers.get((lastTemplate = template));
    if (!reader) readers.set(template, (reader = new UsageReader(query, template, loads)));
    return reader;
  };
}
