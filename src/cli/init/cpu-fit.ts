import { firstAtOrAfter, usualStepMs, type Points } from "../../input/data/series/points.js";

/** cpu = idleCores + coresPerUnit × traffic, by least squares. */
export interface CpuFit {
  coresPerUnit: number;
  idleCores: number;
  /** R²: the share of cpu's variance that the line accounts for. */
  explained: number;
  meanErrorCores: number;
  meanCores: number;
  samples: number;
}

export interface Pair {
  traffic: number;
  cpu: number;
}

export function mean(values: Float64Array | readonly number[]): number {
  let [sum, count] = [0, 0];
  for (const value of values) if (!Number.isNaN(value)) [sum, count] = [sum + value, count + 1];
  return sum / count;
}

/** Each sample of the coarser series, with the mean of the finer one's samples during its step. */
export function pairSamples(traffic: Points, cpu: Points): Pair[] {
  const [trafficStepMs, cpuStepMs] = [usualStepMs(traffic.timesMs), usualStepMs(cpu.timesMs)];
  const [coarse, fine] = trafficStepMs > cpuStepMs ? [traffic, cpu] : [cpu, traffic];
  const stepMs = Math.max(trafficStepMs, cpuStepMs);
  // Centres the window on the fine samples, so that a series stamped a moment early is not paired a whole step late.
  const earlyMs = Math.min(trafficStepMs, cpuStepMs) / 2;
  return [...coarse.timesMs].flatMap((timeMs, index) => {
    const [from, to] = [timeMs, timeMs + stepMs].map((edgeMs) => firstAtOrAfter(fine.timesMs, edgeMs - earlyMs));
    const [own, other] = [coarse.values[index] ?? NaN, mean(fine.values.subarray(from, to))];
    if (Number.isNaN(own + other)) return [];
    return coarse === traffic ? { traffic: own, cpu: other } : { traffic: other, cpu: own };
  });
}

/** Null where cpu does not rise with traffic, as when either is constant. */
export function fitCpu(pairs: readonly Pair[]): CpuFit | null {
  const meanOf = (term: (pair: Pair) => number): number => mean(pairs.map(term));
  const [meanTraffic, meanCores] = [meanOf(({ traffic }) => traffic), meanOf(({ cpu }) => cpu)];
  const covariance = meanOf(({ traffic, cpu }) => (traffic - meanTraffic) * (cpu - meanCores));
  const coresPerUnit = covariance / meanOf(({ traffic }) => (traffic - meanTraffic) ** 2);
  const varies = (key: keyof Pair): boolean => pairs.some((pair) => pair[key] !== pairs[0]?.[key]);
  if (!varies("traffic") || !varies("cpu") || !(coresPerUnit > 0)) return null;
  const idleCores = meanCores - coresPerUnit * meanTraffic;
  return {
    coresPerUnit,
    idleCores,
    explained: (coresPerUnit * covariance) / meanOf(({ cpu }) => (cpu - meanCores) ** 2),
    meanErrorCores: meanOf(({ traffic, cpu }) => Math.abs(idleCores + coresPerUnit * traffic - cpu)),
    meanCores,
    samples: pairs.length,
  };
}
