// Upstream: cluster-autoscaler/core/scaleup/orchestrator/orchestrator.go (ComputeExpansionOption)
import { labelValue, ZONE_LABEL } from "../../../../model/labels.js";
import type { Machine } from "../../../../model/nodes.js";
import { amountOf } from "../../../../model/resources.js";
import type { PodSearch } from "../../../../state/placement/pod-search.js";
import type { PodShape } from "../../../../state/placement/pod-shape.js";
import { refusalTexts } from "../../../../state/placement/refusal-text.js";
import type { GroupRefusal, Misjudgement } from "../../model/decisions.js";
import type { Context } from "../context.js";
import { addTemplateHost, type NodeTemplate, type NodeTemplates } from "../snapshot/node-templates.js";
import type { Group } from "../tracked.js";
import { areSimilar } from "./balancing.js";
import { estimateNodes } from "./bin-packing.js";
import type { Option } from "./expanders.js";
import type { Headroom } from "./headroom.js";
import type { PodEquivalenceGroup } from "./waiting-pods.js";

export interface Candidate extends Option {
  /** Similar groups that may share its nodes. */
  partners: Group[];
  /** What cut the estimate short, if anything did. */
  limitedBy: string | null;
}

export interface OptionsContext {
  context: Context;
  templates: NodeTemplates;
  search: PodSearch;
  headroom: Headroom;
}

function misjudgement(believed: Machine, real: Machine): Misjudgement | null {
  const labels = Object.keys(real.labels).filter(
    (key) => key !== ZONE_LABEL && labelValue(believed.labels, key) !== real.labels[key],
  );
  const resources = Object.keys(real.allocatable).filter((name) => amountOf(believed.allocatable, name) === 0);
  const templateLacks = [...labels.map((key) => `label ${key}=${real.labels[key]}`), ...resources];
  const [judgedZone, fittingZone] = [labelValue(believed.labels, ZONE_LABEL), labelValue(real.labels, ZONE_LABEL)];
  if (judgedZone && fittingZone && judgedZone !== fittingZone) return { fittingZone };
  return templateLacks.length > 0 ? { templateLacks } : null;
}

/** What each node group could do for the pending pods, in one loop. */
export class ExpansionOptions {
  private readonly skipped = new Map<Group, GroupRefusal>();
  /** For each group that may grow, the pods that fit one of its new nodes. */
  private readonly fitting = new Map<Group, Set<PodEquivalenceGroup>>();

  constructor(
    private readonly sets: readonly PodEquivalenceGroup[],
    private readonly parts: OptionsContext,
  ) {
    const { context, headroom, templates } = parts;
    const { placement } = context.cluster;
    for (const group of context.inventory.groups) {
      const refusal = headroom.refusalOf(group);
      if (refusal) {
        this.skipped.set(group, refusal);
        continue;
      }
      placement.trial(() => {
        const host = addTemplateHost(placement, templates.of(group));
        this.fitting.set(group, new Set(sets.filter(({ oldest }) => placement.fitsNow(oldest.shape, host))));
      });
    }
  }

  candidates(): Candidate[] {
    return [...this.fitting].flatMap(([group, sets]) => (sets.size > 0 && this.estimate(group, [...sets])) || []);
  }

  /** The pods that fit no group that may grow. */
  unhelped(): PodEquivalenceGroup[] {
    const helped = [...this.fitting.values()];
    return this.sets.filter((set) => !helped.some((sets) => sets.has(set)));
  }

  /** Why each of the groups cannot take a pod of this shape. A misfit is named even for a group that may not grow. */
  refusals(shape: PodShape, groups: readonly Group[]): GroupRefusal[] {
    const { context, templates } = this.parts;
    const { placement } = context.cluster;
    const reasonsOn = (template: NodeTemplate): string[] =>
      placement.trial(() => {
        const host = addTemplateHost(placement, template);
        shape.refreshRules();
        return refusalTexts(placement, shape, host);
      });
    return groups.flatMap((group): GroupRefusal | [] => {
      const believed = templates.of(group);
      const reasons = reasonsOn(believed);
      if (reasons.length === 0) return this.skipped.get(group) ?? [];
      const real = templates.realNodesOf(group).find((template) => reasonsOn(template).length === 0);
      const misjudged = real && misjudgement(believed.machine, real.machine);
      return { group: group.name, cause: "no-fit", reasons, ...(misjudged && { misjudged }) };
    });
  }

  private estimate(group: Group, sets: PodEquivalenceGroup[]): Candidate | null {
    const { context, templates, search } = this.parts;
    const template = templates.of(group);
    const partners = this.partnersOf(group, sets);
    const [limitedBy, limit] = this.nodeLimit([group, ...partners]);
    const { nodes, pods, limited } = estimateNodes(sets, template, limit, {
      placement: context.cluster.placement,
      search,
    });
    if (nodes === 0) return null;
    return {
      group,
      machine: template.machine,
      nodes: group.options.zeroOrMaxNodeScaling ? group.cloud.maxSize : nodes,
      pods,
      scores: {},
      partners,
      limitedBy: limited ? limitedBy : null,
    };
  }

  private nodeLimit(groups: readonly Group[]): [string, number] {
    const { context, headroom } = this.parts;
    const limits: [string, number][] = [
      ["maxSize", groups.reduce((sum, { cloud }) => sum + cloud.maxSize - cloud.target, 0)],
      ["max-nodes-per-scaleup", context.flags["max-nodes-per-scaleup"] || Infinity],
      ["max-nodes-total", headroom.nodesLeft()],
    ];
    return limits.reduce((least, limit) => (limit[1] < least[1] ? limit : least));
  }

  private partnersOf(group: Group, sets: readonly PodEquivalenceGroup[]): Group[] {
    const { context, templates } = this.parts;
    if (!context.flags["balance-similar-node-groups"] || group.options.zeroOrMaxNodeScaling) return [];
    const isPartner = ([other, accepted]: [Group, Set<PodEquivalenceGroup>]): boolean =>
      other !== group &&
      sets.every((set) => accepted.has(set)) &&
      areSimilar(templates.of(group), templates.of(other), context.flags);
    return [...this.fitting].filter(isPartner).map(([other]) => other);
  }
}
