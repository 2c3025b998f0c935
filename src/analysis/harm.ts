import { partsOf } from "../model/subject.js";

/** The figures by which users are served badly, the gravest first: work that is not done, that waits, or that is disturbed. */
const HARMS = [
  ...["jobsLost", "jobsTimedOut", "secondsUnmet", "unmetFraction", "jobsUnfinished", "messagesLeft"],
  ...["waitP95", "waitMax", "waitMean", "waitP50", "pendingP95", "pendingPodMinutes"],
  ...["secondsInFallback", "secondsAtMax", "evictions"],
];

/** Whether more of a summary figure is worse for users, whatever it does to the cost. */
function isHarm(figure: string): boolean {
  return HARMS.includes(partsOf(figure).field);
}

export interface FigureMove {
  name: string;
  /** A figure that is null or absent counts as 0: nothing waited. */
  before: number | null | undefined;
  after: number | null | undefined;
}

function rise({ before, after }: FigureMove): number {
  return (after ?? 0) - (before ?? 0);
}

/** What a new pool does to pods shows in the figures of their workloads. */
function isOfNewPool({ name, before }: FigureMove): boolean {
  return before === undefined && partsOf(name).scope === "nodePools";
}

/** The harms that grew, the gravest kind first, and within a kind the subject whose figure grew most. */
export function worsened<Move extends FigureMove>(moves: readonly Move[]): Move[] {
  const rank = ({ name }: Move): number => HARMS.indexOf(partsOf(name).field);
  return moves
    .filter((move) => isHarm(move.name) && rise(move) > 0 && !isOfNewPool(move))
    .sort((first, second) => rank(first) - rank(second) || rise(second) - rise(first));
}
