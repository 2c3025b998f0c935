import type { Pod } from "../../../../state/pod.js";
import type { KarpenterContext } from "../context.js";
import { addAmounts, type Amounts, holds, holdsBoth } from "../state/amounts.js";
import type { NodeClaim } from "../state/state-node.js";
import type { Candidates } from "./candidates.js";
import { priceOf } from "./consolidation.js";

/** What the pods of some nodes add up to, size by size. */
type Sizes = Map<Amounts, number>;

function slotsIn(room: Amounts, requests: Amounts): number {
  let slots = Infinity;
  for (let index = 0; index < room.length; index++)
    if (requests[index]! > 0) slots = Math.min(slots, Math.floor(room[index]! / requests[index]!));
  return Math.max(0, slots);
}

/**
 * Rules a consolidation out by room and price alone, which spares most simulations. It overlooks every other rule, and
 * those can only make room scarcer or a replacement dearer, so it never changes a decision.
 */
export class Bounds {
  private revision = -1;
  private readonly slots = new Map<Amounts, number>();
  private readonly sizes = new WeakMap<readonly Pod[], Sizes>();

  constructor(
    private readonly context: KarpenterContext,
    private readonly candidates: Candidates,
  ) {}

  rulesOut(nodes: readonly NodeClaim[]): boolean {
    const { snapshot, state } = this.context;
    snapshot.refresh();
    if (this.revision !== snapshot.revision) this.slots.clear();
    this.revision = snapshot.revision;
    const leftOver = state.resources.sum([]);
    let isAnyLeft = false;
    for (const [requests, pods] of this.sizesOf(nodes)) {
      let slots = this.slotsFor(requests);
      for (const { room } of nodes) if (holds(room, requests)) slots -= slotsIn(room, requests);
      if (pods <= slots) continue;
      addAmounts(leftOver, requests, pods - slots);
      isAnyLeft = true;
    }
    return isAnyLeft && !this.hasTypeBelow(priceOf(nodes), leftOver);
  }

  /** A pod that lands on a node which is not initialized fails the simulation, so such room does not count. */
  private slotsFor(requests: Amounts): number {
    let slots = this.slots.get(requests);
    if (slots !== undefined) return slots;
    slots = 0;
    for (const { initialized, room } of this.context.snapshot.nodesWithRoom(requests))
      if (initialized) slots += slotsIn(room, requests);
    this.slots.set(requests, slots);
    return slots;
  }

  private sizesOf(nodes: readonly NodeClaim[]): Sizes {
    if (nodes.length === 1) return this.sizesOn(nodes[0]!);
    const all: Sizes = new Map();
    for (const node of nodes)
      for (const [requests, pods] of this.sizesOn(node)) all.set(requests, (all.get(requests) ?? 0) + pods);
    return all;
  }

  private sizesOn(node: NodeClaim): Sizes {
    const pods = this.candidates.leavingPods(node);
    let sizes = this.sizes.get(pods);
    if (sizes) return sizes;
    this.sizes.set(pods, (sizes = new Map()));
    for (const { shape } of pods) {
      const { requests } = this.context.catalog.dataOf(shape);
      sizes.set(requests, (sizes.get(requests) ?? 0) + 1);
    }
    return sizes;
  }

  private hasTypeBelow(price: number, leftOver: Amounts): boolean {
    for (const { options, daemonRequests } of this.context.snapshot.templates) {
      for (const { cheapest, allocatable } of options.available) {
        if (cheapest >= price) break;
        if (holdsBoth(allocatable, daemonRequests, leftOver)) return true;
      }
    }
    return false;
  }
}
