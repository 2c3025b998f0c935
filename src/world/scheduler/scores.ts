// Upstream: kubernetes/pkg/scheduler/framework/plugins/ (Score)
import type { SchedulerSpec } from "../../model/scenario.js";
import { tolerates } from "../../model/taints.js";
import type { Host } from "../../state/placement/host.js";
import { matchesNodeTerm } from "../../state/placement/node-filters.js";
import { namesHost, type PodShape } from "../../state/placement/pod-shape.js";
import {
  CPU,
  MEMORY,
  type ResourceColumns,
  SCORED_CPU,
  SCORED_MEMORY,
} from "../../state/placement/resource-columns.js";
import type { ScoreSheet } from "./score-sheet.js";

const TAINT_WEIGHT = 3;
const NODE_AFFINITY_WEIGHT = 2;
const POD_AFFINITY_WEIGHT = 2;

function allocationScore(used: number, allocatable: number, packs: boolean): number {
  const share = packs ? Math.min(used, allocatable) : Math.max(0, allocatable - used);
  return Math.floor((share * 100) / allocatable);
}

/** Least (or most) allocated, and balanced allocation. A resource that the node lacks is left out of both. */
export function scoreResources(
  sheet: ScoreSheet,
  shape: PodShape,
  columns: ResourceColumns,
  strategy: SchedulerSpec["scoringStrategy"],
): void {
  const packs = strategy === "MostAllocated";
  const balances = shape.cpu > 0 || shape.memory > 0;
  for (let index = 0; index < sheet.size; index++) {
    const id = sheet.hostIdAt(index);
    const cpu = columns.offered(id, CPU);
    const memory = columns.offered(id, MEMORY);
    const byCpu = cpu > 0 ? allocationScore(columns.taken(id, SCORED_CPU) + shape.incomingCpu, cpu, packs) : 0;
    const byMemory =
      memory > 0 ? allocationScore(columns.taken(id, SCORED_MEMORY) + shape.incomingMemory, memory, packs) : 0;
    const hasBoth = cpu > 0 && memory > 0;
    let score = hasBoth ? (byCpu + byMemory) >> 1 : byCpu + byMemory;
    if (balances) {
      const cpuShare = Math.min(1, (columns.taken(id, CPU) + shape.cpu) / cpu);
      const memoryShare = Math.min(1, (columns.taken(id, MEMORY) + shape.memory) / memory);
      score += hasBoth ? Math.floor((1 - Math.abs(cpuShare - memoryShare) / 2) * 100) : 100;
    }
    sheet.set(index, score);
  }
}

/** Scores that depend only on a pod's shape and a node's kind, remembered for each pair. */
export class NodeScores {
  private readonly softTaints: number[][] = [];
  private readonly preferences: number[][] = [];

  scoreTaints(sheet: ScoreSheet, shape: PodShape): void {
    const byKind = (this.softTaints[shape.id] ??= []);
    sheet.measure((index) => (byKind[sheet.kindIdAt(index)] ??= untoleratedSoftTaints(shape, sheet.hostAt(index))));
    const { max } = sheet;
    if (max > 0) sheet.addEach((raw) => TAINT_WEIGHT * (100 - Math.floor((100 * raw) / max)));
  }

  scoreNodeAffinity(sheet: ScoreSheet, shape: PodShape): void {
    const { preferred } = shape.template.nodeAffinity;
    if (preferred.length === 0) return;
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
