import { type Advice, type Advised, overridesFor } from "../../experiments/advice/advise.js";
import type { MachineMove } from "../../experiments/machine-moves.js";
import type { Summary } from "../../model/run.js";
import { JSON_VERSION } from "../json/writer.js";
import { describeMachineMove, setFlags } from "./phrases.js";

export interface AdviceEntryJson {
  title: string;
  /** What to change, in the terms of the manifests and the flags. */
  changes: string[];
  set: Record<string, unknown>;
  /** The `--set` flags that give `summary`, those of the command included. */
  flags: string;
  summary: Summary;
  passed: boolean;
  /** Null without prices; negative if it costs more. */
  savingPerMonth: number | null;
  /** The failed expectations that now hold, by their signals. */
  fixes: string[];
  marks: MachineMove["kind"][];
  cautions: string[];
}

/** What `simulate advise --format json` prints. */
export interface AdviceJson {
  version: typeof JSON_VERSION;
  baseline: Summary;
  passed: boolean;
  seeds: number;
  tried: number;
  advice: AdviceEntryJson[];
  combined: AdviceEntryJson | null;
}

export function adviceJson({ plan, baseline, tried, advice, combined }: Advised): AdviceJson {
  const entry = ({ change, run, saving, fixes, marks }: Advice): AdviceEntryJson => ({
    title: change.title,
    changes: change.edits.flatMap(({ what }) => what || []),
    set: Object.fromEntries(change.edits.map(({ path, value }) => [path, value])),
    flags: setFlags([...plan.set, ...overridesFor(change)]),
    summary: run.summary,
    passed: run.passed,
    savingPerMonth: baseline.summary.cost === null ? null : saving,
    fixes: fixes.map(({ signal }) => signal),
    marks: [...new Set(marks.map(({ kind }) => kind))],
    cautions: [...marks.map(describeMachineMove), ...(change.caution ? [change.caution] : [])],
  });
  return {
    version: JSON_VERSION,
    baseline: baseline.summary,
    passed: baseline.passed,
    seeds: plan.seeds,
    tried,
    advice: advice.map(entry),
    combined: combined && entry(combined),
  };
}
