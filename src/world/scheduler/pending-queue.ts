import { Heap } from "../../engine/heap.js";
import type { Host } from "../../state/placement/host.js";
import type { PodShape } from "../../state/placement/pod-shape.js";
import type { Pod } from "../../state/pod.js";

/** Pending pods that the scheduler cannot tell apart: when one fits nowhere, none does. */
export interface Line {
  readonly shape: PodShape;
  /** The only host that they may go to. */
  readonly pinnedTo: Host | null;
  /** Oldest first. */
  readonly pods: Set<Pod>;
  /** Its last try failed, and nothing that could help has happened since. */
  stuck: boolean;
}

export function firstOf({ pods }: Line): Pod | undefined {
  return pods.values().next().value;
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
  /** Like pods share a line. One that is pinned or nominated to a node has its own. */
  private readonly byKey = new Map<PodShape | Pod, Line>();

  lines(): Iterable<Line> {
    return this.byKey.values();
  }

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  add(pod: Pod): Line {
    const key = (pod.pinnedNode ?? pod.nominatedNode) ? pod : pod.shape;
    const line = this.byKey.get(key) ?? {
      shape: pod.shape,
      pinnedTo: pod.pinnedNode?.host ?? null,
      pods: new Set<Pod>(),
      stuck: false,
    };
    this.byKey.set(key, line);
    line.pods.add(pod);
    return line;
  }

  remove(pod: Pod): void {
    const key = this.byKey.has(pod) ? pod : pod.shape;
    const line = this.byKey.get(key);
    if (line?.pods.delete(pod) && line.pods.size === 0) this.byKey.delete(key);
  }

  /** Offers the pods of every line that is not stuck, in order, until `attempt` returns false. */
  serve(attempt: (pod: Pod, line: Line) => boolean): void {
    const turns = new Heap<Turn>(inTurn);
    const enter = (line: Line): void => {
      const pod = firstOf(line);
      if (pod && !line.stuck) turns.push({ line, pod });
    };
    for (const line of this.byKey.values()) enter(line);
    for (let turn = turns.pop(); turn && attempt(turn.pod, turn.line); turn = turns.pop()) enter(turn.line);
  }
}
