import TinyQueue from "tinyqueue";
import type { Host } from "../../state/placement/host.js";
import type { PodShape } from "../../state/placement/pod-shape.js";
import type { Pod } from "../../state/pod.js";

/** Pending pods that the scheduler cannot tell apart: when one fits nowhere, none does. */
export class Line {
  /** Its last try failed, and nothing that could help has happened since. */
  stuck = false;
  /** Undefined once the last pod has left, and then the line is closed. */
  oldest: Pod | undefined;
  readonly shape: PodShape;
  /** The only host that they may go to. */
  readonly pinnedTo: Host | null;
  /** With an iterator that is kept open, because a fresh one would step over every pod that has left. */
  private others: { pods: Set<Pod>; next: Iterator<Pod, undefined> } | null = null;

  constructor(first: Pod) {
    this.oldest = first;
    this.shape = first.shape;
    this.pinnedTo = first.pinnedNode?.host ?? null;
  }

  add(pod: Pod): void {
    if (!this.others) {
      const pods = new Set<Pod>();
      this.others = { pods, next: pods.values() };
    }
    this.others.pods.add(pod);
  }

  remove(pod: Pod): void {
    if (pod === this.oldest) this.oldest = this.others?.next.next().value;
    this.others?.pods.delete(pod);
  }
}

interface Turn {
  line: Line;
  pod: Pod;
}

/** DaemonSet pods, then higher priority, then the older pod. */
function inTurn({ pod: a }: Turn, { pod: b }: Turn): number {
  return (
    Number(b.pinnedNode !== null) - Number(a.pinnedNode !== null) ||
    b.shape.priority - a.shape.priority ||
    a.serial - b.serial
  );
}

/** The scheduler's queue. Its cost follows the number of kinds of pending pod, not the number of pods. */
export class PendingQueue {
  /** The stuck lines that another pod's binding could help. */
  readonly awaitingBindings = new Set<Line>();
  /** Like pods share a line. One that is pinned to a node, or has ever been nominated to one, has its own. */
  private readonly byKey = new Map<PodShape | Pod, Line>();
  /** Null between passes. */
  private turns: TinyQueue<Turn> | null = null;

  lines(): Iterable<Line> {
    return this.byKey.values();
  }

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  add(pod: Pod): Line {
    const key = (pod.pinnedNode ?? pod.nominatedNode) ? pod : pod.shape;
    const known = this.byKey.get(key);
    known?.add(pod);
    const line = known ?? new Line(pod);
    this.byKey.set(key, line);
    return line;
  }

  remove(pod: Pod): void {
    const key = this.byKey.has(pod) ? pod : pod.shape;
    const line = this.byKey.get(key);
    line?.remove(pod);
    if (!line || line.oldest) return;
    this.byKey.delete(key);
    this.awaitingBindings.delete(line);
  }

  park(line: Line, bindingCouldHelp: boolean): void {
    line.stuck = true;
    if (bindingCouldHelp) this.awaitingBindings.add(line);
  }

  /** In a pass the line takes its turn at once, before any pod that ranks behind it. */
  wake(line: Line): void {
    if (!line.stuck) return;
    line.stuck = false;
    this.awaitingBindings.delete(line);
    this.enter(line);
  }

  /** Offers the pods of every line that is not stuck, in order, until `attempt` returns false. */
  serve(attempt: (pod: Pod, line: Line) => boolean): void {
    const turns = (this.turns = new TinyQueue<Turn>([], inTurn));
    for (const line of this.byKey.values()) this.enter(line);
    for (let turn = turns.pop(); turn && attempt(turn.pod, turn.line); turn = turns.pop()) this.enter(turn.line);
    this.turns = null;
  }

  private enter(line: Line): void {
    const pod = line.oldest;
    if (pod && !line.stuck) this.turns?.push({ line, pod });
  }
}
