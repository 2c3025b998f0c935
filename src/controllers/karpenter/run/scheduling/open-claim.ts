// Upstream: karpenter/pkg/controllers/provisioning/scheduling/nodeclaim.go

import { highest } from "../../../../engine/collections.js";
import { HOSTNAME_LABEL } from "../../../../model/labels.js";
import type { HostPort } from "../../../../model/pod-template.js";
import { tolerates } from "../../../../model/taints.js";
import { clashingPort } from "../../../../state/placement/node-filters.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import type { Pod } from "../../../../state/pod.js";
import type { CostlyPreference, Obstacle } from "../../model/decisions.js";
import { type Requirements, ValueSet } from "../../model/requirements.js";
import { type InstanceTypeSpec, MAX_INSTANCE_TYPES } from "../../model/spec.js";
import { offeringMeets } from "../../model/type-list.js";
import { addAmounts, type Amounts, holds, holdsBoth } from "../state/amounts.js";
import { limitedAmount } from "../state/state-node.js";
import { ClaimOptions, type NodeClaimTemplate, type TypeOption } from "./claim-options.js";
import { type MinValues, shortfalls } from "./min-values.js";
import { labelObstacle, resourceObstacle, volumeObstacle } from "./obstacles.js";
import { domainsForClaim, type DomainTest } from "./pass-topology.js";
import type { Demands, PodData } from "./pod-data.js";

/** One try of one pod, at one step of its relaxation. */
export interface Attempt {
  data: PodData;
  demands: Demands;
  volumes: readonly (readonly Requirements[])[];
  tests: readonly DomainTest[];
}

/** A pool's limit on one resource, and how much of it is taken. */
export interface Limit {
  resource: string;
  limit: number;
  used: number;
}

/** Says why, if anyone asks. Most refusals are never explained, so the work is put off. */
export type ClaimRefusal = () => Obstacle;

function conflict({ requirements }: ClaimOptions, wanted: Requirements, key: string): Obstacle {
  const allowed = requirements.get(key)?.toString();
  const rest = { key, wanted: String(wanted.get(key)) };
  return allowed === undefined ? { cause: "undefined-label", ...rest } : { cause: "requirement", ...rest, allowed };
}

/** A claim that a pass is still filling. It keeps every type that could hold its pods; price plays no part yet. */
export class OpenClaim {
  readonly pods: Pod[] = [];
  readonly requests: Amounts;
  options: ClaimOptions;
  minValues: MinValues;
  /** Set while every one of its pods is there only for a preference. */
  preference: CostlyPreference | null = null;

  constructor(
    readonly template: NodeClaimTemplate,
    readonly hostname: string,
    /** As they were when it was opened. */
    private readonly limits: readonly Limit[],
    private readonly lowersMinValues: boolean,
  ) {
    this.requests = [...template.daemonRequests];
    this.options = template.options;
    this.minValues = template.minValues;
  }

  /** A quick test that `check` would fail. */
  isTooFullFor({ requests }: PodData): boolean {
    return !holdsBoth(this.options.largest, this.requests, requests);
  }

  /** What it would be narrowed to with the pod on it. */
  check(attempt: Attempt): ClaimOptions | ClaimRefusal {
    const { data, demands } = attempt;
    const taint = this.template.spec.template.taints.find((each) => !tolerates(demands.tolerations, each));
    if (taint) return () => ({ cause: "taint", ...taint });
    const port = data.shape.usesHostPorts ? this.takenPort(data.shape) : undefined;
    if (port) return () => ({ cause: "host-port", port: port.port });
    const options = this.narrowed(attempt);
    if (!(options instanceof ClaimOptions)) return options;
    const fits = (type: TypeOption): boolean =>
      holdsBoth(type.allocatable, this.requests, data.requests) && this.isWithinLimits(type);
    if (!options.available.findLast(fits)) return () => this.whyNoType(options, data, demands);
    if (this.minValues.size === 0 || (this.lowersMinValues && this.pods.length === 0)) return options;
    const [shortfall] = shortfalls(this.minValues, options.available.filter(fits));
    return shortfall ? () => ({ cause: "min-values", ...shortfall }) : options;
  }

  add(pod: Pod, { requests }: PodData, options: ClaimOptions): void {
    this.pods.push(pod);
    this.options = options;
    addAmounts(this.requests, requests);
    if (this.pods.length > 1 || !this.lowersMinValues) return;
    const lowered = shortfalls(this.minValues, this.types()).map(({ key, found }) => [key, found] as const);
    this.minValues = new Map([...this.minValues, ...lowered]);
  }

  /** Cheapest first. */
  types(): TypeOption[] {
    return this.options.available.filter((type) => holds(type.allocatable, this.requests) && this.isWithinLimits(type));
  }

  /** Those that its NodeClaim lists. */
  finalTypes(): TypeOption[] {
    return this.types().slice(0, MAX_INSTANCE_TYPES);
  }

  private isWithinLimits({ spec }: TypeOption): boolean {
    return this.limits.every((limit) => !exceeds(spec, limit));
  }

  private takenPort(shape: PodShape): HostPort | undefined {
    const others = [...this.template.daemonSets, ...this.pods.map((pod) => pod.shape)];
    return others.map((other) => clashingPort(shape, other)).find((port) => port);
  }

  private narrowed({ demands, volumes, tests }: Attempt): ClaimOptions | ClaimRefusal {
    const { requirements, hostname } = demands;
    if (hostname?.has(this.hostname) === false)
      return () => ({ cause: "undefined-label", key: HOSTNAME_LABEL, wanted: String(hostname) });
    const byPod = this.options.narrowedBy(requirements);
    if (typeof byPod === "string") return () => conflict(this.options, requirements, byPod);
    let options = byPod;
    for (const terms of volumes) {
      const before = options;
      const outcomes = terms.map((term) => before.narrowedBy(term));
      const possible = outcomes.filter((each) => typeof each !== "string");
      const chosen = possible.find(({ types }) => types.length > 0);
      if (!chosen) return () => volumeObstacle(before, terms[0] ?? new Map(), outcomes[0]);
      options = chosen;
    }
    const beforeTopology = options;
    for (const test of tests) {
      const { rule, group } = test.constraint;
      const refusal = (): Obstacle => ({ cause: "topology", key: group.key, rule });
      if (group.key === HOSTNAME_LABEL) {
        if (!test.allows(this.hostname)) return refusal;
        continue;
      }
      const domains = domainsForClaim(test, beforeTopology.requirements.get(group.key) ?? ValueSet.ANY);
      const next = domains.length > 0 ? options.narrowedBy(group.pin(domains)) : group.key;
      if (typeof next === "string" || (next.types.length === 0 && options.types.length > 0)) return refusal;
      options = next;
    }
    return options;
  }

  private whyNoType(options: ClaimOptions, { requests }: PodData, demands: Demands): Obstacle {
    const { resources } = this.template.context;
    if (options.types.length === 0) return labelObstacle(this.template, demands.requirements);
    const needs = resources.sum([this.requests, requests]);
    const largeEnough = options.types.filter((_, index) => holds(options.sizes[index]!, needs));
    if (largeEnough.length === 0) return resourceObstacle(options, needs);
    const inStock = options.available.filter(({ allocatable }) => holds(allocatable, needs));
    if (inStock.length === 0) {
      const outOfStock = largeEnough.some(({ offerings }) =>
        offerings.some((each) => offeringMeets(each, options.requirements)),
      );
      return { cause: "offering", types: largeEnough.length, outOfStock };
    }
    const excluded = (limit: Limit): number => inStock.filter(({ spec }) => exceeds(spec, limit)).length;
    return { cause: "limit", ...highest(this.limits, excluded)! };
  }
}

function exceeds({ capacity }: InstanceTypeSpec, { resource, limit, used }: Limit): boolean {
  return used + limitedAmount(capacity, resource) > limit;
}
