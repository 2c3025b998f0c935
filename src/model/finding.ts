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
}
