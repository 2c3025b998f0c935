import { tolerates } from "../../model/taints.js";
import type { Host } from "../../state/placement/host.js";
import { matchesNodeTerm } from "../../state/placement/node-filters.js";
import { namesHost, type PodShape } from "../../state/placement/pod-shape.js";
import type { ScoreSheet } from "./score-sheet.js";

// Upstream: kubernetes/pkg/scheduler/framework/plugins/ (Score)

const TAINT_WEIGHT = 3;
const NODE_AFFINITY_WEIGHT = 2;
const POD_AFFINITY_WEIGHT = 2;

/** Scores that depend only on a pod's shape and a node's kind, remembered for each pair. */
export class NodeScores {
  private readonly softTaints: number[][] = [];
  private readonly preferences: number[][] = [];

  scoreTaints(sheet: ScoreSheet, shape: PodShape): void {
    const byKind = (this.softTaints[shape.id] ??= []);
    const { size, hostIds, kindIds, totals } = sheet;
    const tainted: number[] = [];
    let max = 0;
    for (let index = 0; index < size; index++) {
      const count = (byKind[kindIds[hostIds[index]!]!] ??= untoleratedSoftTaints(shape, sheet.hostAt(index)));
      if (count === 0) continue;
      tainted.push(index);
      max = Math.max(max, count);
    }
    // Upstream adds what is left of 100 to each node. Taking the rest off these few ranks them all the same.
    for (const index of tainted)
      totals[index]! -= TAINT_WEIGHT * Math.floor((100 * byKind[sheet.kindIdAt(index)]!) / max);
  }

  scoreNodeAffinity(sheet: ScoreSheet, shape: PodShape): void {
    if (!shape.prefersNodes) return;
    const { preferred } = shape.template.nodeAffinity;
    const weightAt = (index: number): number =>
      preferred.reduce((sum, { term, weight }) => (matchesNodeTerm(term, sheet.hostAt(index)) ? sum + weight : sum), 0);
    const byKind = (this.preferences[shape.id] ??= []);
    const perHost = preferred.some(({ term }) => namesHost(term));
    sheet.measure(perHost ? weightAt : (index) => (byKind[sheet.kindIdAt(index)] ??= weightAt(index)));
    const { max } = sheet;
    if (max > 0) sheet.addEach((raw) => NODE_AFFINITY_WEIGHT * Math.floor((100 * raw) / max));
  }
}

function untoleratedSoftTaints({ tolerations }: PodShape, { kind }: Host): number {
  return kind.taints.filter((taint) => taint.effect === "PreferNoSchedule" && !tolerates(tolerations, taint)).length;
}

export function scorePodAffinity(sheet: ScoreSheet, shape: PodShape): void {
  const { preferences } = shape.rules;
  if (preferences.length === 0) return;
  sheet.measure((index) =>
    preferences.reduce((sum, { tally, weight }) => sum + weight * tally.beside(sheet.hostAt(index)), 0),
  );
  const { min, max } = sheet;
  if (max > min) sheet.addEach((raw) => POD_AFFINITY_WEIGHT * Math.floor(100 * ((raw - min) / (max - min))));
}
