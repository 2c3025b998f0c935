import type { Clock } from "../../../engine/clock.js";
import type { ClusterFlags } from "../model/flags.js";
import type { Recorder } from "../../../model/recorder.js";
import type { Cluster } from "../../../state/cluster.js";
import type { EvictionApi } from "../../../world/eviction/eviction-api.js";
import type { Inventory } from "./inventory.js";

/** What the parts of Cluster Autoscaler see. */
export interface Context {
  clock: Clock;
  flags: ClusterFlags;
  cluster: Cluster;
  inventory: Inventory;
  evictions: EvictionApi;
  recorder: Recorder;
}
