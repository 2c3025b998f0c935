import type { ScaleUpDetails } from "../../../model/cluster/decisions.js";
import { countRefusals } from "../../../state/placement/refusal-text.js";
import type { Group } from "../group.js";
import type { Registry } from "../registry/registry.js";
import type { Cooldowns } from "../scale-down/cooldowns.js";
import type { NodeTemplates } from "../snapshot/node-templates.js";
import type { PodSearch } from "../snapshot/pod-search.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import type { TrackedNode } from "../tracked-node.js";
import type { View } from "../view.js";
import { shareNodes } from "./balancing.js";
import { groupEquivalents } from "./equivalence.js";
import { chooseOption, type ExpanderContext } from "./expanders.js";
import { Headroom } from "./headroom.js";
import { areAllNew, NeedyPods } from "./needy-pods.js";
import { Survey, type Candidate } from "./survey.js";
import { UnhelpedReports } from "./unhelped-reports.js";
import { countPods, listByOwner, type LikePods } from "./waiting-pods.js";

export interface ScaleUpParts {
  view: View;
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
  private readonly needy: NeedyPods;

  constructor(private readonly parts: ScaleUpParts) {
    this.reports = new UnhelpedReports(parts.view.reporter);
    this.needy = new NeedyPods(parts.view, parts.search, this.reports);
  }

  /** Call inside the snapshot. */
  helpPendingPods(deletions: ReadonlySet<TrackedNode>): ScaleUpResult {
    const { view, snapshot } = this.parts;
    const pods = this.needy.find(deletions);
    if (pods.length === 0) return "none";
    const usable = view.inventory.usableNodes();
    const limit = view.flags["max-nodes-total"];
    if (limit > 0 && usable >= limit) return this.reportNodeLimit(pods);
    if (view.flags["bypassed-scheduler-names"].length === 0 && areAllNew(pods, view.clock.nowMs)) {
      this.reports.trace(pods, "ScaleUpInCooldown");
      return "waiting";
    }
    return this.scaleUpFor(pods, this.headroom(usable + snapshot.upcoming.length));
  }

  /** Returns whether the call succeeded for every group that needed it. */
  enforceMinSizes(): boolean {
    const { view, cooldowns } = this.parts;
    const small = view.inventory.groups.filter(({ cloud }) => cloud.target < cloud.minSize);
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
      view.reporter.report({ ...GROWTH, subject, from, to: cloud.target, reason: "MinSizeEnforced", details });
    });
    if (scaled) cooldowns.scaledUp();
    return scaled;
  }

  private headroom(clusterNodes: number): Headroom {
    const { view, registry, templates } = this.parts;
    return new Headroom(view, registry, templates, clusterNodes);
  }

  private scaleUpFor(pods: LikePods[], headroom: Headroom): ScaleUpResult {
    const { view, expanders } = this.parts;
    const survey = new Survey(groupEquivalents(pods), { ...this.parts, headroom });
    const unhelped = survey.unhelped();
    this.reports.report(unhelped, ({ oldest, count }) => ({
      reason: "ScaleUpNoOptionsAvailable",
      details: { pods: count, refused: survey.refusals(oldest.shape, view.inventory.groups) },
    }));
    if (countPods(unhelped) < countPods(pods) && headroom.nodesLeft() < 1) return this.reportNodeLimit(pods);
    const candidates = survey.candidates();
    const context = { ...expanders, clusterNodes: view.inventory.nodes.length };
    const choice = chooseOption(candidates, view.flags.expander, context);
    if (!choice) return "none";
    const others = view.inventory.groups.filter((group) => !candidates.some((candidate) => candidate.group === group));
    const first = choice.option.pods[0]?.oldest;
    const { placement } = view.cluster;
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
      refused: first ? survey.refusals(first.shape, others) : [],
      chosen: choice.option.group.name,
      decidedBy: choice.decidedBy,
    });
  }

  private grow(
    { group, partners, nodes: wanted, limitedBy: estimateLimit }: Candidate,
    headroom: Headroom,
    choice: Omit<ScaleUpDetails, "limitedBy" | "balancedOver" | "nodes">,
  ): ScaleUpResult {
    const { view, cooldowns } = this.parts;
    const byResources = headroom.resourcesLeftFor(group);
    const count = Math.min(wanted, headroom.nodesLeft(), byResources.count);
    const cap = count === byResources.count ? byResources.resource : "max-nodes-total";
    const limitedBy = count < wanted ? cap : estimateLimit;
    const groups = [group, ...partners];
    const balancedOver = partners.length > 0 ? groups.map(({ name }) => name) : [];
    const scaled = this.resize(shareNodes(groups, count), ({ subject, cloud }, from, nodes) => {
      const details = { ...choice, limitedBy, balancedOver, nodes };
      view.reporter.report({ ...GROWTH, subject, from, to: cloud.target, reason: "ScaledUpGroup", details });
    });
    if (scaled) cooldowns.scaledUp();
    return scaled ? "scaled" : "none";
  }

  /** Returns whether there was any call and all succeeded. Unless they are made in parallel, a failure stops the rest. */
  private resize(
    increases: readonly { group: Group; increase: number }[],
    report: (group: Group, from: number, nodes: string[]) => void,
  ): boolean {
    const { view, registry, cooldowns } = this.parts;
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
      if (!view.flags["parallel-scale-up"]) break;
    }
    return succeeded;
  }

  private reportNodeLimit(pods: readonly LikePods[]): "none" {
    const limit = this.parts.view.flags["max-nodes-total"];
    this.reports.report(pods, ({ count }) => ({
      reason: "ScaleUpLimitedByMaxNodesTotal",
      details: { pods: count, limit },
    }));
    return "none";
  }
}
