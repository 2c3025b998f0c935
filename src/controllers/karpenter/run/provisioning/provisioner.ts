// Upstream: karpenter/pkg/controllers/provisioning/provisioner.go

import { Phase } from "../../../../engine/clock.js";
import { groupedBy } from "../../../../engine/collections.js";
import type { Draft, Topic } from "../../../../model/recorder.js";
import { DISRUPTED, withoutTaints } from "../../../../model/well-known.js";
import type { PodOwner } from "../../../../state/pod.js";
import { Workload } from "../../../../world/workloads/workload.js";
import { planOf } from "../cloud/fleet.js";
import type { Launcher } from "../cloud/launcher.js";
import type { KarpenterContext } from "../context.js";
import { type Results, solve } from "../scheduling/scheduler.js";
import { DISRUPTED_TAINT, isProvisionable } from "../state/pod-traits.js";
import type { NodeClaim } from "../state/state-node.js";
import { Batcher } from "./batcher.js";
import { omissionOf, podsToPlace } from "./pods-to-place.js";
import { warnIfUnserved } from "./unserved.js";

/** Buys nodes for the pods that have none, or will lose theirs. */
export class Provisioner {
  private readonly batcher: Batcher;
  /** For each owner with pods in the last pass, what was said of them. */
  private topics = new Map<PodOwner, Topic>();
  private readonly taintings = new WeakMap<NodeClaim, object>();

  constructor(
    private readonly context: KarpenterContext,
    private readonly launcher: Launcher,
  ) {
    const { clock, cluster } = context.world;
    this.batcher = new Batcher(clock, context.settings, () => this.pass());
    // A controller that started earlier may have made some.
    const created = [...cluster.pendingPods];
    const noteUnbound = clock.reconciler(Phase.Drain, () =>
      this.batcher.follow(created.splice(0), ({ phase }) => phase !== "pending", isProvisionable),
    );
    if (created.length > 0) noteUnbound();
    cluster.onPodChange((pod, change) => {
      if (change !== "created") return;
      created.push(pod);
      noteUnbound();
    });
  }

  /** Keeps new pods off the node. Its triggers count from the latest call. */
  taint(claim: NodeClaim): void {
    const { node } = claim;
    if (!node) return;
    if (!node.hasTaint(DISRUPTED))
      this.context.world.cluster.updateNode(node, { taints: [...node.taints, DISRUPTED_TAINT] });
    const tainting = {};
    this.taintings.set(claim, tainting);
    this.batcher.follow([claim], () => claim.gone || this.taintings.get(claim) !== tainting);
  }

  untaint(claim: NodeClaim): void {
    const { node } = claim;
    this.taintings.delete(claim);
    if (node?.hasTaint(DISRUPTED))
      this.context.world.cluster.updateNode(node, { taints: withoutTaints(node.taints, DISRUPTED) });
  }

  private pass(): void {
    const { context, launcher } = this;
    if (!context.state.synced) return;
    const results = solve(context, podsToPlace(context), { explains: true });
    context.state.nominate(results.placements.keys());
    const plans = results.claims.map(planOf).filter((plan) => launcher.mayCreate(plan));
    for (const plan of plans) launcher.launch(plan, "pending-pods");
    this.report(results);
  }

  /** One thing for each owner: that pods are ignored, else that they fit no pool, else where they are expected. */
  private report({ unplaced, refusals, placements, claims }: Results): void {
    const { cluster, recorder } = this.context.world;
    const earlier = this.topics;
    this.topics = new Map();
    const say = (owner: PodOwner, state: string, draft: () => Draft): void => {
      if (this.topics.has(owner)) return;
      const topic = earlier.get(owner) ?? recorder.topic(owner.subject);
      this.topics.set(owner, topic);
      topic.recordOnce(state, draft);
    };
    const about = ({ subject }: PodOwner) => ({ controller: "karpenter", subject, action: "pending" }) as const;
    const ignored = [...cluster.pendingPods].filter((pod) => isProvisionable(pod) && omissionOf(pod));
    for (const [owner, pods] of groupedBy(ignored, (pod) => pod.owner)) {
      say(owner, "ignored", () => ({
        ...about(owner),
        reason: "PodsIgnored",
        details: { pods: pods.length, ...omissionOf(pods[0]!)! },
      }));
    }
    for (const [owner, pods] of groupedBy(unplaced, (pod) => pod.owner)) {
      const { shape } = pods[0]!;
      if (!earlier.has(owner) && !(owner instanceof Workload)) warnIfUnserved(this.context, shape);
      const pools = refusals.get(shape) ?? [];
      const state = pools.map(({ cause }) => cause).join();
      say(owner, state, () => ({ ...about(owner), reason: "NoPoolFits", details: { pods: pods.length, pools } }));
    }
    // The launch has said where these go.
    for (const { owner } of claims.flatMap(({ pods }) => pods))
      if (!this.topics.has(owner)) this.topics.set(owner, recorder.topic(owner.subject, "nominated"));
    const nominees = [...placements].flatMap(([{ name }, pods]) =>
      pods.filter(({ phase }) => phase === "pending").map(({ owner }) => ({ owner, name })),
    );
    for (const [owner, places] of groupedBy(nominees, (nominee) => nominee.owner)) {
      const details = { pods: places.length, nodes: [...new Set(places.map(({ name }) => name))] };
      say(owner, "nominated", () => ({ ...about(owner), reason: "PodsNominated", details }));
    }
  }
}
