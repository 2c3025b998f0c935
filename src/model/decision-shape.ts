/**
 * What one controller decided about one subject, with the numbers behind it. `details` is plain JSON; in output
 * a field named `…Ms` loses the suffix and becomes seconds.
 */
export interface DecisionOf<Controller extends string, Action extends string, Reason extends string, Details> {
  atMs: number;
  controller: Controller;
  /** The prefix of its signals: `workloads.web`, `nodeGroups.general`, `nodes.general-1`, `runners.ci`, `cluster`. */
  subject: string;
  action: Action;
  /** The count before and after, where the decision is about one. */
  from: number | null;
  to: number | null;
  reason: Reason;
  details: Details;
  /** Nothing changed and nothing new was found. Made only for subjects that the recording plan traces. */
  routine: boolean;
}

export type CountAction = "scale-up" | "scale-down" | "hold";

export function countAction(from: number, to: number): CountAction {
  if (from === to) return "hold";
  return to > from ? "scale-up" : "scale-down";
}
