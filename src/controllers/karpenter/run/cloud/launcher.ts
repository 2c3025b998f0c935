// Upstream: karpenter/pkg/controllers/nodeclaim/lifecycle/launch.go

import { highest, remembered } from "../../../../engine/collections.js";
import type { ProvisioningFailureMode } from "../../../../model/events.js";
import { HOSTNAME_LABEL } from "../../../../model/labels.js";
import { constantSeries, type Series } from "../../../../model/series.js";
import { countByOwner } from "../../../../state/pod.js";
import type { Funnel, LaunchDetails, NextSizeDown, PricedOffering } from "../../model/decisions.js";
import { nodeLabels } from "../../model/machine.js";
import type { KarpenterContext } from "../context.js";
import type { OpenClaim } from "../scheduling/open-claim.js";
import { holds } from "../state/amounts.js";
import { inWholeSeconds, NodeClaim } from "../state/state-node.js";
import { type Choice, type ClaimPlan, Fleet } from "./fleet.js";
import { UNAVAILABLE_MS } from "./unavailable-offerings.js";

export const FAILED_CLAIM_MS = 1000;

function priced({ type, offering: { zone, capacityType, pricePerHour } }: Choice): PricedOffering {
  return { instanceType: type.name, zone, capacityType, pricePerHour };
}

/** Each step by which the pool's types came down to those that the claim lists. */
function funnelOf({ claim: { template, options, requests }, types }: ClaimPlan): Funnel {
  return {
    offered: template.spec.instanceTypes.length,
    allowed: template.options.types.length,
    compatible: options.types.length,
    largeEnough: options.sizes.filter((allocatable) => holds(allocatable, requests)).length,
    launchable: types.length,
  };
}

function nextSizeDown({ options, requests, template }: OpenClaim, { offering: launched }: Choice): NextSizeDown | null {
  const cheaper = options.available.flatMap(({ spec, allocatable, offerings }) => {
    const index = requests.findIndex((needed, each) => needed > allocatable[each]!);
    const prices = offerings
      .filter(({ capacityType }) => capacityType === launched.capacityType)
      .map((each) => each.pricePerHour);
    const pricePerHour = Math.min(...prices);
    if (index < 0 || pricePerHour >= launched.pricePerHour) return [];
    const resource = template.context.resources.names[index]!;
    return {
      instanceType: spec.name,
      pricePerHour,
      resource,
      needed: requests[index]!,
      allocatable: allocatable[index]!,
    };
  });
  // Of those that fall short, the one that comes closest says most.
  return highest(cheaper.toReversed(), ({ allocatable, needed }) => allocatable / needed) ?? null;
}

/** Turns plans into machines, which takes no time. */
export class Launcher {
  private readonly fleet: Fleet;
  /** Billing adds up machines by their series. */
  private readonly prices = new Map<string, Series>();

  constructor(private readonly context: KarpenterContext) {
    this.fleet = new Fleet(context);
  }

  /** A claim is refused only when its pool is past a limit already. */
  mayCreate({
    claim: {
      template: { pool },
    },
  }: ClaimPlan): boolean {
    return Object.entries(pool.spec.limits).every(([resource, limit]) => pool.usage(resource) <= limit);
  }

  /** Gives the name of a claim that found no capacity. */
  launch(plan: ClaimPlan, cause: LaunchDetails["cause"], replaces: readonly NodeClaim[] = []): NodeClaim | string {
    const { world, state, record } = this.context;
    const { nowMs } = world.clock;
    const { template, pods, requests, preference } = plan.claim;
    const { pool } = template;
    pool.machines.checkLimit(1, "Give it limits.");
    const name = pool.machines.nextName();
    const { chosen, fault, outOfStock } = this.fleet.request(plan);
    const common = { pods: countByOwner(pods), outOfStock: outOfStock.map(priced) };
    if (!chosen) {
      state.unsyncedUntilMs = nowMs + FAILED_CLAIM_MS;
      const details = { node: name, ...common, untilMs: nowMs + UNAVAILABLE_MS };
      record({ subject: pool.subject, action: "none", reason: "InsufficientCapacity", details });
      return name;
    }
    const from = pool.activeClaims().length;
    const claim = this.start(name, plan, chosen, fault);
    const details = {
      ...claim.facts(nowMs),
      ...common,
      cause,
      replaces: replaces.map((each) => each.name),
      requests: state.resources.resources(requests),
      daemonRequests: state.resources.resources(template.daemonRequests),
      allocatable: chosen.type.allocatable,
      funnel: funnelOf(plan),
      nextSizeDown: nextSizeDown(plan.claim, chosen),
      onlyForPreference: preference,
    };
    record({ subject: pool.subject, action: "scale-up", from, to: from + 1, reason: "Launched", details });
    state.add(claim);
    return claim;
  }

  private start(
    name: string,
    plan: ClaimPlan,
    { type, offering }: Choice,
    fault: ProvisioningFailureMode | undefined,
  ): NodeClaim {
    const { pool, spec, typeList } = plan.claim.template;
    const { template, provisionMs, startupMs } = spec;
    const labels = {
      ...nodeLabels(spec, type, offering, typeList.chosenLabels(plan.requirements)),
      [HOSTNAME_LABEL]: name,
    };
    const machine = { allocatable: type.allocatable, capacity: type.capacity, labels, taints: template.taints };
    const billedPerHour = offering.billedPerHour ?? offering.pricePerHour;
    const instance = pool.machines.launch({
      name,
      machine,
      annotations: template.annotations,
      pricePerHour: remembered(this.prices, billedPerHour, () => constantSeries(billedPerHour)),
      provisionMs,
      startup: {
        startupMs,
        startupTaints: template.startupTaints.map((taint) => ({ taint, forMs: 0 })),
        devicePluginMs: 0,
      },
      fault,
      replaces: null,
    });
    const createdAtMs = inWholeSeconds(this.context.world.clock.nowMs);
    return new NodeClaim({ pool, template, instance, machine, offering, billedPerHour, createdAtMs });
  }
}
