import type { QueuePlace } from "../engine/linked-queue.js";
import type { PodTemplate } from "../model/pod-template.js";
import type { ClaimTemplate } from "../model/storage.js";
import type { OwnerPods } from "../model/world-decisions.js";
import type { Node } from "./node.js";
import type { PodShape } from "./placement/pod-shape.js";

/**
 * Every pod goes `created`, perhaps `bound` and then `ready` and `unready` by turns, and ends with `terminating`
 * and `gone`, even where that takes no time. A ready pod turns `unready` before `terminating`.
 */
export type PodChange = "created" | "bound" | "ready" | "unready" | "terminating" | "gone";

export type PodListener = (pod: Pod, change: PodChange) => void;

export type DeletionCause = "scaled-in" | "finished" | "evicted" | "preempted" | "node-failed" | "node-gone";

/** The controller behind a set of pods. */
export interface PodOwner {
  /** The prefix of its signals, such as `workloads.web`. */
  readonly subject: string;
  /** The kind in its pods' controller reference; null for bare pods. */
  readonly controllerKind: string | null;
  readonly startupMs: number;
  readonly shutdownMs: number;
  /** Where one pod takes another time to stop. */
  shutdownMsOf?(pod: Pod): number;
  /** Each gives every pod a claim named after it. */
  readonly claimTemplates?: readonly ClaimTemplate[];
  /** The pods that it wants. */
  readonly replicas: number;
  /** How many pods it has yet to create. */
  readonly missingPods: number;
  /** Must not create or delete pods: it notes the change and marks its reconciler. */
  podChanged: PodListener;
}

/** Only the pod life cycle and the scheduler change a pod. */
export class Pod {
  // What each planned move reads comes first, to share a cache line.
  readonly shape: PodShape;
  /** Rises with each pod made, so a higher one is newer. */
  readonly serial: number;
  /** Dense, for those who keep something for each pod. Another pod gets it after this one is gone. */
  slot = 0;
  phase: "pending" | "running" | "terminating" | "gone" = "pending";
  deletedAtMs: number | null = null;

  readonly name: string;
  readonly owner: PodOwner;
  createdAtMs: number;
  /** Null while pending, and always where capacity is unlimited. */
  node: Node | null = null;
  /** Its place in the cluster's `pendingPods`. */
  amongPending: QueuePlace<Pod> | null = null;
  /** Its start-up time has passed, so it is ready unless its node has failed. */
  started = false;
  ready = false;
  /** Times are negative for what exists at 0s. */
  boundAtMs: number | null = null;
  /** When it last turned ready or unready; when it was bound, if it has never been ready. */
  readyChangedAtMs = 0;
  deletionCause: DeletionCause | null = null;
  /** The grace period of its deletion. */
  graceMs = 0;
  /** The node on which preemption has made room for it. */
  nominatedNode: Node | null = null;
  /** The only node that a DaemonSet's pod may go to. */
  pinnedNode: Node | null = null;
  /** Which of its owner's rollouts made it. */
  revision = 0;
  readonly template: PodTemplate;

  constructor(serial: number, name: string, shape: PodShape, createdAtMs: number) {
    this.serial = serial;
    this.name = name;
    this.shape = shape;
    this.createdAtMs = createdAtMs;
    this.owner = shape.owner;
    this.template = shape.template;
  }
}

/** Its name, with the namespace in front outside `default`. */
export function podId({ name, template }: Pod): string {
  return template.namespace === "default" ? name : `${template.namespace}/${name}`;
}

/** How many of the pods each owner has, in order of first appearance. */
export function countByOwner(pods: Iterable<Pod>): OwnerPods[] {
  const counts = new Map<string, number>();
  for (const { owner } of pods) counts.set(owner.subject, (counts.get(owner.subject) ?? 0) + 1);
  return [...counts].map(([subject, count]) => ({ subject, pods: count }));
}
