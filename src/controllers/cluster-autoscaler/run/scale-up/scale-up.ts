// Upstream: cluster-autoscaler/core/scaleup/orchestrator/orchestrator.go
import type { ScaleUpDetails } from "../../model/decisions.js";
import { countRefusals } from "../../../../state/placement/refusal-text.js";
import type { Group, TrackedNode } from "../tracked.js";
import type { Registry } from "../registry/registry.js";
import type { Cooldowns } from "../scale-down/cooldowns.js";
import type { NodeTemplates } from "../snapshot/node-templates.js";
import type { PodSearch } from "../../../../state/placement/pod-search.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import type { Context } from "../context.js";
import { shareNodes } from "./balancing.js";
import { groupEquivalents } from "./equivalence.js";
import { chooseOption, type ExpanderContext } from "./expanders.js";
import { Headroom } from "./headroom.js";
import { areAllNew, UnschedulablePods } from "./unschedulable-pods.js";
import { ExpansionOptions, type Candidate } from "./expansion-options.js";
import { UnhelpedReports } from "./unhelped-reports.js";
import { countPods, listByOwner, type PodEquivalenceGroup } from "./waiting-pods.js";

export interface ScaleUpContext {
  context: Context;
  registry: Registry;
  templates: NodeTemplates;
  snapshot: Snapshot;
  search: PodSearch;
  cooldowns: Cooldowns;
  expanders: Omit<ExpanderContext, "clusterNodes">;
}

/** `waiting`: the pods are too new, which also holds back deletions for this loop. */
export type ScaleUpResult = "scaled" | "waiting" | "none";

const GROWTH = { controller: "cluster", action: "scale-up" } as const;

/** Adds nodes: one choice of group for pending pods in each loop, and groups up to their minimum size. */
export class ScaleUp {
  private readonly reports: UnhelpedReports;
  private readonly unschedulable: UnschedulablePods;

  constructor(private readonly parts: ScaleUpContext) {
    this.reports = new UnhelpedReports(parts.context.recorder);
    this.unschedulable = new UnschedulablePods(parts.context, parts.search, this.reports);
  }

  /** Call inside the snapshot. */
  helpPendingPods(deletions: ReadonlySet<TrackedNode>): ScaleUpResult {
    const { context, snapshot } = this.parts;
    const pods = this.unschedulable.find(deletions);
    if (pods.length === 0) return "none";
    const usable = context.inventory.usableNodes();
    const limit = context.flags["max-nodes-total"];
    if (limit > 0 && usable >= limit) return this.reportNodeLimit(pods);
    if (context.flags["bypassed-scheduler-names"].length === 0 && areAllNew(pods, context.clock.nowMs)) {
      this.reports.trace(pods, "ScaleUpInCooldown");
      return "waiting";
    }
    return this.scaleUpFor(pods, this.headroom(usable + snapshot.upcoming.length));
  }

  /** Returns whether the call succeeded for every group that needed it. */
  enforceMinSizes(): boolean {
    const { context, cooldowns } = this.parts;
    const small = context.inventory.groups.filter(({ cloud }) => cloud.target < cloud.minSize);
    if (small.length === 0) return false;
    const headroom = this.headroom(0);
    const increases = small
      .filter((group) => headroom.whyUnsafe(group) === null)
      .map((group) => {
        const { minSize, target } = group.cloud;
        return {
          group,
          increase: Math.min(minSize - target, headroom.resourcesLeftFor(group).count, headroom.nodesLeft(target)),
        };
      })
      .filter(({ increase }) => increase > 0);
    const scaled = this.resize(increases, ({ subject, cloud }, from, nodes) => {
      const details = { minSize: cloud.minSize, nodes };
      context.recorder.record({ ...GROWTH, subject, from, to: cloud.target, reason: "MinSizeEnforced", details });
    });
    if (scaled) cooldowns.scaledUp();
    return scaled;
  }

  private headroom(clusterNodes: number): Headroom {
    const { context, registry, templates } = this.parts;
    return new Headroom(context, registry, templates, clusterNodes);
  }

  private scaleUpFor(pods: PodEquivalenceGroup[], headroom: Headroom): ScaleUpResult {
    const { context, expanders } = this.parts;
    const expansion = new ExpansionOptions(groupEquivalents(pods), { ...this.parts, headroom });
    const unhelped = expansion.unhelped();
    this.reports.report(unhelped, ({ oldest, count }) => ({
      reason: "ScaleUpNoOptionsAvailable",
      details: { pods: count, refused: expansion.refusals(oldest.shape, context.inventory.groups) },
    }));
    if (countPods(unhelped) < countPods(pods) && headroom.nodesLeft() < 1) return this.reportNodeLimit(pods);
    const candidates = expansion.candidates();
    const expanderContext = { ...expanders, clusterNodes: context.inventory.nodes.length };
    const choice = chooseOption(candidates, context.flags.expander, expanderContext);
    if (!choice) return "none";
    const others = context.inventory.groups.filter(
      (group) => !candidates.some((candidate) => candidate.group === group),
    );
    const first = choice.option.pods[0]?.oldest;
    const { placement } = context.cluster;
    return this.grow(choice.option, headroom, {
      pods: listByOwner(choice.option.pods),
      unschedulable: countPods(pods),
      refusals: first ? countRefusals(placement, first.shape) : [],
      options: candidates.map(({ group, nodes, pods, scores }) => ({
        group: group.name,
        nodes,
        pods: countPods(pods),
        scores,
      })),
      refused: first ? expansion.refusals(first.shape, others) : [],
      chosen: choice.option.group.name,
      decidedBy: choice.decidedBy,
    });
  }

  private grow(
    { group, partners, nodes: wanted, limitedBy: estimateLimit }: Candidate,
    headroom: Headroom,
    choice: Omit<ScaleUpDetails, "limitedBy" | "balancedOver" | "nodes">,
  ): ScaleUpResult {
    const { context, cooldowns } = this.parts;
    const byResources = headroom.resourcesLeftFor(group);
    const count = Math.min(wanted, headroom.nodesLeft(), byResources.count);
    const cap = count === byResources.count ? byResources.resource : "max-nodes-total";
    const limitedBy = count < wanted ? cap : estimateLimit;
    const groups = [group, ...partners];
    const balancedOver = partners.length > 0 ? groups.map(({ name }) => name) : [];
    const scaled = this.resize(shareNodes(groups, count), ({ subject, cloud }, from, nodes) => {
      const details = { ...choice, limitedBy, balancedOver, nodes };
      context.recorder.record({ ...GROWTH, subject, from, to: cloud.target, reason: "ScaledUpGroup", details });
    });
    if (scaled) cooldowns.scaledUp();
    return scaled ? "scaled" : "none";
  }

  /** Returns whether there was any call and all succeeded. Unless they are made in parallel, a failure stops the rest. */
  private resize(
    increases: readonly { group: Group; increase: number }[],
    report: (group: Group, from: number, nodes: string[]) => void,
  ): boolean {
    const { context, registry, cooldowns } = this.parts;
    let succeeded = increases.length > 0;
    for (const { group, increase } of increases) {
      const from = group.cloud.target;
      const nodes = group.cloud.increase(increase);
      if (nodes) {
        registry.scaledUp(group, increase);
        cooldowns.groupScaledUp(group);
        report(group, from, nodes);
        continue;
      }
      succeeded = false;
      registry.resizeRejected(group, increase);
      if (!context.flags["parallel-scale-up"]) break;
    }
    return succeeded;
  }

  private reportNodeLimit(pods: readonly PodEquivalenceGroup[]): "none" {
    const limit = this.parts.context.flags["max-nodes-total"];
    this.reports.report(pods, ({ count }) => ({
      reason: "ScaleUpLimitedByMaxNodesTotal",
      details: { pods: count, limit },
    }));
    return "none";
  }
}
