import type { SweepRow } from "./page-data.js";

export function outcomeOf({ passed, problem }: SweepRow): { label: string; tone: string } {
  if (problem !== null) return { label: "invalid", tone: "fault" };
  if (passed === null) return { label: "ran", tone: "demand" };
  return passed ? { label: "expectations met", tone: "supply" } : { label: "expectations missed", tone: "failure" };
}
