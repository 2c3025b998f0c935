/** Where a page shows something: the first subject is the main one. `atMs` is the instant to point at. */
export interface Focus {
  subjects: readonly string[];
  spans: readonly { fromMs: number; toMs: number }[];
  atMs: number;
}

/** Something in a run that a seasoned engineer would point out. */
export interface Finding {
  /** A stable name, such as `PinnedAtMaxReplicas`. */
  kind: string;
  subject: string;
  /** When it first shows. */
  atMs: number;
  title: string;
  evidence: string;
  /** What it costs, in money, waiting or unmet demand. */
  cost: string;
  /** The setting to try. */
  suggestion: string;
  /** Where its evidence is, and every subject that has the trouble. Neither is in the JSON. */
  focus: Focus;
  affected: readonly string[];
  /** The gravest kinds are lowest. Not in the JSON. */
  rank: number;
}
