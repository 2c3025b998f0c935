import type { ChalkInstance } from "chalk";

/** What the place that text goes to can show. */
export interface TerminalStyle {
  /** Changes nothing where colour is off. */
  paint: ChalkInstance;
  /** Infinity where lines are not to be wrapped. */
  columns: number;
}
