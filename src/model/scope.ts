import type { Scenario } from "./scenario.js";
import type { SignalDeclaration } from "./signals.js";

/** A family of subjects, such as `workloads`, with all that commands need to name and show them. */
export interface Scope {
  /** What one is called, where `explain` takes it. */
  noun?: string;
  /** Absent for `cluster`, which has no ids. */
  ids?(scenario: Scenario): string[];
  ownsPods?: true;
  signals?: Record<string, SignalDeclaration>;
  /** The signals in a row of state. */
  stateFields?: readonly string[];
  figures?: Record<string, SignalDeclaration>;
  /** Its part of the terminal's summary: headings of one or two lines, by figure. An `ifAny` column shows only if a row fills it. */
  table?: { title: string; plotted: string; always: Record<string, string>; ifAny: Record<string, string> };
}
