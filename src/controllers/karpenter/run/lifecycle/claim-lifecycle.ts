// Upstream: karpenter/pkg/controllers/nodeclaim/{lifecycle,expiration,podevents}/

import { Phase } from "../../../../engine/clock.js";
import { MINUTE_MS } from "../../../../model/duration.js";
import type { NodeChoice } from "../../../../model/events.js";
import { INSTANCE_TYPE_LABEL, labelValue } from "../../../../model/labels.js";
import { settingChanged } from "../../../../model/recorder.js";
import { priceAt } from "../../../../model/series-reader.js";
import type { Node } from "../../../../state/node.js";
import type { Pod } from "../../../../state/pod.js";
import { struckNodes } from "../../../../world/cloud/node-choice.js";
import { poolSubject } from "../../model/index.js";
import { CAPACITY_TYPE_LABEL } from "../../model/labels.js";
import type { KarpenterContext } from "../context.js";
import { isPassingTaint } from "../scheduling/snapshot.js";
import { isDaemonPod } from "../state/pod-traits.js";
import { inWholeSeconds, NodeClaim } from "../state/state-node.js";
import { reviewDrift } from "./drift.js";
import type { Termination } from "./termination.js";

const REGISTRATION_TIMEOUT_MS = 15 * MINUTE_MS;
const POD_EVENT_GAP_MS = 10_000;
const EXPIRY_GAP_MS = 1000;
const SPOT_NOTICE_MS = 2 * MINUTE_MS;

/** What happens to a claim by itself, or from outside: it initializes, drifts, times out, expires or is taken back. */
export class ClaimLifecycle {
  private readonly watched = new WeakSet<NodeClaim>();
  private readonly expired: NodeClaim[] = [];

  constructor(
    private readonly context: KarpenterContext,
    private readonly termination: Termination,
  ) {
    const { world, state } = context;
    state.onClaimChange((claim) => this.watch(claim));
    world.cluster.onNodeChange((node) => this.initializeIfReady(node));
    world.cluster.onPodChange((pod, change) => {
      if (pod.node && (change === "bound" || change === "terminating") && !isDaemonPod(pod))
        this.notePodEvent(pod, pod.node);
    });
    world.onEvent("spotInterruption", ({ nodes }) => this.interrupt(nodes));
    world.onEvent("setNodePool", ({ pool: spec }) => {
      const pool = state.pools.get(poolSubject(spec.name))!;
      state.editPool(pool, { ...spec, replicas: pool.spec.replicas });
      world.recorder.record(settingChanged(pool.subject, "pool", null, null));
      for (const claim of pool.claims) reviewDrift(context, claim);
    });
  }

  /** The nodes of 0s were made from their pool's template as it is then. The oldest comes first. */
  adoptInitialNodes(): NodeClaim[] {
    const { world, state } = this.context;
    const { scenario, cluster } = world;
    return scenario.nodes
      .toSorted((a, b) => b.ageMs - a.ageMs)
      .flatMap(({ name, pool: subject, machine, ageMs, pricePerHour }) => {
        const pool = state.pools.get(subject ?? "");
        const instance = pool?.machines.instanceOf(cluster.findNode(name)!);
        if (!pool || !instance) return [];
        const label = (key: string): string | undefined => labelValue(machine.labels, key);
        const type = pool.spec.instanceTypes.find((each) => each.name === label(INSTANCE_TYPE_LABEL));
        const offering =
          type?.offerings.find(
            ({ zone, capacityType }) => zone === instance.zone && capacityType === label(CAPACITY_TYPE_LABEL),
          ) ?? null;
        const billedPerHour = pricePerHour && priceAt(pricePerHour, scenario.seed, 0);
        const createdAtMs = inWholeSeconds(-ageMs);
        const claim = new NodeClaim({
          pool,
          template: pool.spec.template,
          instance,
          machine,
          offering,
          billedPerHour,
          createdAtMs,
        });
        claim.initializedAtMs = createdAtMs;
        state.add(claim);
        return claim;
      });
  }

  private watch(claim: NodeClaim): void {
    if (this.watched.has(claim)) return;
    this.watched.add(claim);
    const { clock } = this.context.world;
    const { createdAtMs, template } = claim.origin;
    clock.after(0, Phase.Drain, () => reviewDrift(this.context, claim));
    clock.at(Math.max(clock.nowMs, createdAtMs + (template.expireAfterMs ?? Infinity)), Phase.Drain, () => {
      if (!claim.deletion && !claim.gone && this.expired.push(claim) === 1) this.expireNext();
    });
    if (claim.node) return;
    clock.at(createdAtMs + REGISTRATION_TIMEOUT_MS, Phase.Drain, () => {
      if (!claim.node) this.termination.force(claim, "RegistrationTimedOut");
    });
  }

  /** Upstream deletes one claim, and pauses before the next. */
  private expireNext(): void {
    if (!this.expired[0]) return;
    this.termination.force(this.expired[0], "Expired");
    this.context.world.clock.after(EXPIRY_GAP_MS, Phase.Drain, () => {
      this.expired.shift();
      this.expireNext();
    });
  }

  private initializeIfReady(node: Node): void {
    const { world, state } = this.context;
    const claim = state.claimOf(node);
    if (
      !claim ||
      claim.initialized ||
      node.condition !== "ready" ||
      node.taints.some((taint) => isPassingTaint(taint, claim))
    )
      return;
    state.markUnconsolidated();
    state.update(claim, { initializedAtMs: inWholeSeconds(world.clock.nowMs) });
  }

  private notePodEvent({ owner }: Pod, node: Node): void {
    const { nowMs } = this.context.world.clock;
    const claim = this.context.state.claimOf(node);
    if (!claim || nowMs - (claim.lastPodEvent?.atMs ?? -Infinity) < POD_EVENT_GAP_MS) return;
    claim.lastPodEvent = { atMs: inWholeSeconds(nowMs), owner: owner.subject };
  }

  private interrupt(choice: NodeChoice): void {
    const { world, state, unavailable } = this.context;
    const spot = world.cluster.nodes.filter((node) => state.claimOf(node)?.capacityType === "spot");
    for (const node of struckNodes(spot, { kind: "spotInterruption", nodes: choice }, world.recorder)) {
      const claim = state.claimOf(node)!;
      const { offering } = claim.origin;
      if (offering) unavailable.add(claim.instanceType!, offering);
      world.clock.after(0, Phase.Drain, () => this.termination.force(claim, "SpotInterrupted"));
      world.clock.after(SPOT_NOTICE_MS, Phase.Completion, () => this.termination.finish(claim));
    }
  }
}
