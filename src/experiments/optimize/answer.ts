import type { Override } from "../../input/sources.js";
import type { Currency } from "../../model/signals.js";
import type { MachineMove } from "../machine-moves.js";
import type { TrialResult } from "../trial.js";
import type { Optimization, Question, Strategy } from "./optimize.js";

/** All that `optimize` has to tell. */
export interface Answer extends Optimization {
  name: string;
  currency: Currency;
  question: Question;
  strategy: Strategy;
  set: readonly Override[];
  columns: readonly string[];
  /** From the scenario as written to the best. */
  moves: readonly MachineMove[];
  /** The scenario as written, seed by seed; empty if it is invalid that way. */
  baseline: readonly TrialResult[];
}
