import TinyQueue from "tinyqueue";
import { LinkedQueue, type QueuePlace } from "../../engine/linked-queue.js";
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
  private readonly open = new LinkedQueue<Line>();
  /** Like pods share a line, found by the id of their shape. */
  private readonly byShape: (QueuePlace<Line> | undefined)[] = [];
  /** A pod that is pinned to a node, or has ever been nominated to one, has its own. */
  private readonly byPod = new Map<Pod, QueuePlace<Line>>();
  /** Null between passes. */
  private turns: TinyQueue<Turn> | null = null;

  lines(): Line[] {
    const lines: Line[] = [];
    for (let place = this.open.front; place; place = place.behind) lines.push(place.item);
    return lines;
  }

  get isEmpty(): boolean {
    return this.open.length === 0;
  }

  add(pod: Pod): Line {
    const isAlone = (pod.pinnedNode ?? pod.nominatedNode) !== null;
    const known = isAlone ? undefined : this.byShape[pod.shape.id];
    known?.item.add(pod);
    const place = known ?? this.open.join(new Line(pod));
    if (isAlone) this.byPod.set(pod, place);
    else this.byShape[pod.shape.id] = place;
    return place.item;
  }

  remove(pod: Pod): void {
    const own = this.byPod.size > 0 ? this.byPod.get(pod) : undefined;
    const place = own ?? this.byShape[pod.shape.id];
    place?.item.remove(pod);
    if (!place || place.item.oldest) return;
    this.open.leave(place);
    if (own) this.byPod.delete(pod);
    else this.byShape[pod.shape.id] = undefined;
    if (this.awaitingBindings.size > 0) this.awaitingBindings.delete(place.item);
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
    for (const line of this.lines()) this.enter(line);
    for (let turn = turns.pop(); turn && attempt(turn.pod, turn.line); turn = turns.pop()) this.enter(turn.line);
    this.turns = null;
  }

  private enter(line: Line): void {
    const pod = line.oldest;
    if (pod && !line.stuck) this.turns?.push({ line, pod });
  }
}
