// Upstream: karpenter-provider-aws/pkg/providers/instance/{instance.go,filter/filter.go}

import { type RandomStream, randomStream } from "../../../../engine/random.js";
import { endOf, type ProvisioningFailureMode, type ScenarioEvent } from "../../../../model/events.js";
import type { Requirements } from "../../model/requirements.js";
import type { InstanceTypeSpec, Offering } from "../../model/spec.js";
import { offeringMeets } from "../../model/type-list.js";
import type { KarpenterContext } from "../context.js";
import { shortfalls } from "../scheduling/min-values.js";
import type { OpenClaim } from "../scheduling/open-claim.js";
import type { NodePool } from "../state/state-node.js";

const MAX_FLEET_TYPES = 60;

/** What a claim asks the cloud for. */
export interface ClaimPlan {
  claim: OpenClaim;
  /** The claim's own, or narrower for a consolidation. */
  requirements: Requirements;
  types: readonly InstanceTypeSpec[];
}

export interface Choice {
  type: InstanceTypeSpec;
  offering: Offering;
}

export function planOf(claim: OpenClaim): ClaimPlan {
  return { claim, requirements: claim.options.requirements, types: claim.finalTypes().map(({ spec }) => spec) };
}

function isSpot({ offering }: Choice): boolean {
  return offering.capacityType === "spot";
}

function withoutWaste(all: Choice[]): Choice[] {
  const plain = all.filter(({ type }) => !type.exotic);
  const choices = plain.length > 0 ? plain : all;
  const onDemandPrice = choices.find((choice) => !isSpot(choice))?.offering.pricePerHour ?? Infinity;
  return choices.filter((choice) => !isSpot(choice) || choice.offering.pricePerHour <= onDemandPrice);
}

/** Stands in for the provider and its fleet call, and knows the faults that the scenario has set. */
export class Fleet {
  private readonly faults: ScenarioEvent<"launchFailure">[] = [];
  private readonly random: RandomStream;

  constructor(private readonly context: KarpenterContext) {
    const { world } = context;
    this.random = randomStream(world.scenario.seed, "fleet");
    world.onEvent("launchFailure", (event) => {
      this.faults.push(event);
      const details = { mode: event.mode, untilMs: endOf(event) };
      for (const { subject } of context.state.pools.values()) {
        if (event.pools?.includes(subject) ?? true)
          world.recorder.record({
            controller: "event",
            action: "fault",
            subject,
            reason: "ProvisioningFailure",
            details,
          });
      }
    });
  }

  /** The first offering that is in stock, if any is, and the cheaper ones that were not. */
  request(plan: ClaimPlan): {
    chosen: Choice | undefined;
    fault: ProvisioningFailureMode | undefined;
    outOfStock: Choice[];
  } {
    const { pool } = plan.claim.template;
    const choices = this.choicesFor(plan);
    const index = choices.findIndex((choice) => !this.faultsOf(pool, choice).includes("stockout"));
    const outOfStock = index < 0 ? choices : choices.slice(0, index);
    for (const { type, offering } of outOfStock) this.context.unavailable.add(type.name, offering);
    const chosen = choices[index];
    return { chosen, fault: chosen && this.faultsOf(pool, chosen).at(-1), outOfStock };
  }

  /** In the order in which they are tried. Equal prices take turns by chance, so that no zone is favoured. */
  private choicesFor({ claim, requirements, types }: ClaimPlan): Choice[] {
    const { unavailable } = this.context;
    const all = types.flatMap((type) =>
      type.offerings
        .filter((offering) => offeringMeets(offering, requirements) && !unavailable.has(type.name, offering))
        .map((offering) => ({ type, offering, turn: this.random() })),
    );
    all.sort((a, b) => a.offering.pricePerHour - b.offering.pricePerHour || a.turn - b.turn);
    const suitable = claim.minValues.size > 0 ? all : withoutWaste(all);
    const kept = [...new Set(suitable.map(({ type }) => type))].slice(0, MAX_FLEET_TYPES);
    if (
      shortfalls(
        claim.minValues,
        kept.map((spec) => ({ spec })),
      ).length > 0
    )
      return [];
    const choices = suitable.filter(({ type }) => kept.includes(type));
    return choices.some(isSpot) ? choices.filter(isSpot) : choices;
  }

  private faultsOf(pool: NodePool, { type, offering }: Choice): ProvisioningFailureMode[] {
    const { nowMs } = this.context.world.clock;
    const strikes = ({
      atMs,
      forMs,
      pools,
      instanceTypes,
      zones,
      capacityTypes,
    }: ScenarioEvent<"launchFailure">): boolean =>
      nowMs < atMs + forMs &&
      (pools?.includes(pool.subject) ?? true) &&
      (instanceTypes?.includes(type.name) ?? true) &&
      (zones?.includes(offering.zone) ?? true) &&
      (capacityTypes?.includes(offering.capacityType) ?? true);
    return this.faults.filter(strikes).map(({ mode }) => mode);
  }
}
