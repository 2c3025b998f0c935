import { DAY_MS } from "./duration.js";

/** The most that a scenario may hold. Passing one is bad input: nothing is cut short in silence. */
export const LIMITS = {
  documentBytes: 64 * 2 ** 20,
  dataFileBytes: 2 * 2 ** 30,
  nesting: 200,
  aliasedValues: 5_000_000,
  extendsDepth: 32,
  nodes: 50_000,
  nodePools: 500,
  zones: 50,
  pods: 1_000_000,
  jobs: 10_000_000,
  jobsWithoutPods: 1000,
  messages: 10_000_000,
  seriesPoints: 20_000_000,
  eventFirings: 1_000_000,
  durationMs: 3650 * DAY_MS,
  ticks: 100_000_000,
  sweepRuns: 1_000_000,
} as const;
