import { groupedBy } from "../../../../engine/collections.js";
import type { ClusterFlags } from "../../model/flags.js";
import type { TrackedNode } from "../tracked.js";
import type { Removal } from "./removal-simulation.js";
import { judge, type Verdicts } from "./verdicts.js";

// Upstream: cluster-autoscaler/core/scaledown/budgets/budgets.go

function needsDrain({ pods }: Removal): boolean {
  return pods.length > 0;
}

/** In order of each group's first appearance. */
function byGroup(removals: readonly Removal[]): Removal[][] {
  return [...groupedBy(removals, ({ group }) => group).values()];
}

function firstByGroup(removals: readonly Removal[], count: number): Removal[] {
  if (count <= 0) return [];
  return byGroup(removals)
    .flatMap((ofGroup) => ofGroup.slice(0, count))
    .slice(0, count);
}

/** How many more deletions, and drains among them, may start. */
class Slots {
  readonly taken: Removal[] = [];

  constructor(
    public deletions: number,
    public drains: number,
  ) {}

  take(removals: readonly Removal[]): void {
    for (const removal of removals) this.taken.push(removal);
    this.deletions -= removals.length;
    this.drains -= removals.filter(needsDrain).length;
  }

  /** A zero-or-max group may overrun the slots if it is the first one taken and they are not exactly used up. */
  takeWholeGroups(groups: readonly Removal[][]): void {
    for (const removals of groups) {
      const drains = removals.filter(needsDrain).length;
      const fits = removals.length <= this.deletions && drains <= this.drains;
      const mayOverrun = this.taken.length === 0 && this.deletions !== 0 && (drains === 0 || this.drains !== 0);
      if (!fits && !mayOverrun) return;
      this.take(removals);
    }
  }
}

/** Passes those of the due nodes whose deletion may start now. */
export function withinParallelism(
  due: readonly Removal[],
  deletions: ReadonlySet<TrackedNode>,
  flags: ClusterFlags,
): Verdicts<Removal> {
  if (due.length === 0) return { passed: [], kept: [] };
  const slots = new Slots(
    flags["max-scale-down-parallelism"] - deletions.size,
    flags["max-drain-parallelism"] - [...deletions].filter(({ deletion }) => deletion === "drain").length,
  );
  const whole = byGroup(due.filter(({ group }) => group.options.zeroOrMaxNodeScaling));
  slots.takeWholeGroups(whole.filter((removals) => !removals.every(needsDrain)));
  slots.takeWholeGroups(whole.filter((removals) => removals.every(needsDrain)));
  const single = due.filter(({ group }) => !group.options.zeroOrMaxNodeScaling);
  slots.take(
    firstByGroup(
      single.filter((each) => !needsDrain(each)),
      slots.deletions,
    ),
  );
  slots.take(firstByGroup(single.filter(needsDrain), Math.min(slots.deletions, slots.drains)));

  const flag = slots.deletions > 0 ? "max-drain-parallelism" : "max-scale-down-parallelism";
  const waiting = { reason: "ParallelismLimitReached", flag, limit: flags[flag] } as const;
  const taken = new Set(slots.taken);
  return { passed: slots.taken, kept: judge(due, (removal) => (taken.has(removal) ? null : waiting)).kept };
}
