// Upstream: karpenter/pkg/controllers/disruption/queue.go

import { Phase } from "../../../../engine/clock.js";
import { MINUTE_MS } from "../../../../model/duration.js";
import { countByOwner } from "../../../../state/pod.js";
import type { NodeFacts } from "../../model/decisions.js";
import { FAILED_CLAIM_MS, type Launcher } from "../cloud/launcher.js";
import type { KarpenterContext } from "../context.js";
import type { Termination } from "../lifecycle/termination.js";
import type { Provisioner } from "../provisioning/provisioner.js";
import { isMovable } from "../state/pod-traits.js";
import type { NodeClaim } from "../state/state-node.js";
import type { Budgets } from "./budgets.js";
import type { Command } from "./simulation.js";

const CHECK_MS = 1000;
const COMMAND_TIMEOUT_MS = 10 * MINUTE_MS;

function sumOfPrices(nodes: readonly NodeFacts[]): number {
  return nodes.reduce((sum, { pricePerHour }) => sum + (pricePerHour ?? 0), 0);
}

export interface Actuators {
  launcher: Launcher;
  provisioner: Provisioner;
  termination: Termination;
}

/** Carries commands out: the replacements come first, and the old nodes go once those are initialized. */
export class CommandQueue {
  constructor(
    private readonly context: KarpenterContext,
    private readonly actuators: Actuators,
    private readonly budgets: Budgets,
  ) {}

  /** Returns false if a pool that is past its limits refuses a replacement. */
  start(command: Command): boolean {
    const { world, state, record } = this.context;
    const { launcher, provisioner } = this.actuators;
    const { method, reason, nodes, receivers } = command;
    if (!command.replacements.every((plan) => launcher.mayCreate(plan))) return false;
    const { nowMs } = world.clock;
    const { pool } = nodes[0]!;
    const budget = this.budgets.numbersOf(pool, reason);
    for (const node of nodes) provisioner.taint(node);
    const replacements = command.replacements.map((plan) => launcher.launch(plan, "replacement", nodes));
    const from = pool.activeClaims().length;
    for (const node of nodes) state.update(node, { marked: true });
    state.nominate(receivers);

    const removed = nodes.map((node) => node.facts(nowMs));
    const added = replacements.flatMap((claim) => (typeof claim === "string" ? [] : claim.facts(nowMs)));
    const details = {
      method,
      nodes: removed,
      replacements: added,
      pods: countByOwner(nodes.flatMap(({ pods }) => pods.filter(isMovable))),
      receivers: receivers.map(({ name }) => name),
      savingPerHour: sumOfPrices(removed) - sumOfPrices(added),
      budget,
    };
    const action = replacements.length > 0 ? "replace" : "scale-down";
    if (added.length === replacements.length)
      record({ subject: pool.subject, action, from, to: pool.activeClaims().length, reason, details });
    world.clock.after(0, Phase.Drain, () => this.check(command, replacements, nowMs));
    return true;
  }

  private check(command: Command, replacements: readonly (NodeClaim | string)[], startedAtMs: number): void {
    const { clock } = this.context.world;
    const waitedMs = clock.nowMs - startedAtMs;
    const awaited = replacements.filter((claim) => typeof claim === "string" || !claim.initialized);
    const vanished = awaited.find((claim) => (typeof claim === "string" ? waitedMs >= FAILED_CLAIM_MS : claim.gone));
    if (vanished) this.abandon(command, vanished, "vanished");
    else if (!awaited[0]) this.complete(command, waitedMs);
    else if (waitedMs >= COMMAND_TIMEOUT_MS) this.abandon(command, awaited[0], "timed-out");
    else clock.after(CHECK_MS, Phase.Drain, () => this.check(command, replacements, startedAtMs));
  }

  private complete({ nodes, reason: cause }: Command, waitedMs: number): void {
    const { world, record } = this.context;
    for (const claim of nodes) {
      if (claim.deletion || claim.gone) continue;
      const details = { ...claim.facts(world.clock.nowMs), cause, pods: claim.pods.filter(isMovable).length, waitedMs };
      record({ subject: claim.subject, action: "drain", reason: "DisruptionTerminating", details });
      this.actuators.termination.delete(claim, cause);
    }
  }

  private abandon({ nodes }: Command, replacement: NodeClaim | string, cause: "vanished" | "timed-out"): void {
    const { state, record } = this.context;
    for (const claim of nodes) {
      if (claim.deletion || claim.gone) continue;
      this.actuators.provisioner.untaint(claim);
      state.update(claim, { marked: false });
    }
    const details = {
      nodes: nodes.map(({ name }) => name),
      replacement: typeof replacement === "string" ? replacement : replacement.name,
      cause,
    };
    record({ subject: nodes[0]!.pool.subject, action: "none", reason: "DisruptionAbandoned", details });
  }
}
