import type { RefusalCount } from "../../../model/world-decisions.js";
import type { Blocker, Usage } from "./decisions.js";

/** Pods of one owner that stand in the way for one reason. `pod` is the first of `pods`. */
interface BlockingPods {
  pod: string;
  pods: string[];
  /** The subject of their owner. */
  owner: string;
}

/** What keeps a node for as long as nothing changes. Timers and pauses end by themselves, so they are not among these. */
export type ClusterBlocker =
  | { reason: "ScaleDownDisabled" | "NotAutoscaled" | "ScaleDownDisabledAnnotation" | "ScaleDownUnreadyDisabled" }
  | { reason: "NodeGroupMinSizeReached"; group: string; minSize: number }
  | { reason: "MinimalResourceLimitExceeded"; resources: string[] }
  | ({ reason: "NotUnderutilized"; group: string | null; onlyDaemonSets: boolean } & Usage)
  | ({ reason: "BlockedByPod" } & Blocker & BlockingPods)
  /** The API server evicts no pod that two budgets cover. */
  | ({ reason: "SeveralBudgets"; budgets: string[] } & BlockingPods)
  | ({ reason: "NoPlaceToMovePods"; refusals: RefusalCount[] } & BlockingPods);

declare module "../../../model/node-blockers.js" {
  interface NodeBlockers {
    cluster: ClusterBlocker;
  }
}
