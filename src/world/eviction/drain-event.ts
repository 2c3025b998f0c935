// Upstream: kubectl/pkg/drain/, as run with --ignore-daemonsets --delete-emptydir-data
import { Phase } from "../../engine/clock.js";
import { endOf } from "../../model/events.js";
import type { Draft } from "../../model/recorder.js";
import type { DrainDecision } from "../../model/workload-decisions.js";
import type { OwnerPods } from "../../model/world-decisions.js";
import type { Node } from "../../state/node.js";
import { countByOwner, type Pod, podId } from "../../state/pod.js";
import type { World } from "../world.js";
import { evictAndWait, type EvictionRules } from "./evict-and-wait.js";

const RETRY_MS = 5000;
const POLL_MS = 1000;

type DrainContext = Pick<World, "clock" | "cluster" | "evictions" | "recorder">;

type Step<Each = Draft<DrainDecision>> = Each extends Draft ? Omit<Each, "controller" | "subject"> : never;

/** One firing of the event. */
interface Drain {
  nodes: readonly Node[];
  drained: Set<Node>;
  isGivenUp: boolean;
}

/** The scenario's `drain` events: each cordons its nodes, and empties them one at a time. */
export class DrainEvents {
  /** How many drains keep each node cordoned. */
  private readonly cordons = new Map<Node, number>();

  constructor(private readonly context: DrainContext) {}

  start(nodes: readonly Node[], forMs: number): void {
    const { clock, cluster } = this.context;
    const drain: Drain = { nodes, drained: new Set(), isGivenUp: false };
    const untilMs = endOf({ atMs: clock.nowMs, forMs });
    nodes.forEach((node, index) => {
      this.cordons.set(node, (this.cordons.get(node) ?? 0) + 1);
      cluster.updateNode(node, { cordoned: true });
      this.report(node, {
        action: "cordon",
        reason: "NodeCordoned",
        details: { position: index + 1, nodes: nodes.length, untilMs },
      });
    });
    clock.after(forMs, Phase.Scenario, () => this.giveUp(drain));
    this.takeTurn(drain, 0);
  }

  private takeTurn(drain: Drain, index: number): void {
    const { clock, evictions } = this.context;
    const node = drain.nodes[index];
    if (!node || drain.isGivenUp) return;
    const passTurn = (): void => void clock.after(0, Phase.Completion, () => this.takeTurn(drain, index + 1));
    if (node.gone) return passTurn();
    const pods = node.host.pods.filter(
      ({ owner, template }) => owner.controllerKind !== "DaemonSet" && !template.mirror,
    );
    const bare = pods.find(({ owner }) => owner.controllerKind === null);
    if (bare) {
      this.report(node, { action: "none", reason: "DrainRefused", details: { pod: podId(bare) } });
      return passTurn();
    }
    const staying = pods.filter((pod) => pod.phase === "running" && evictions.budgetsOf(pod).length > 1);
    if (staying.length > 0)
      this.report(node, { action: "none", reason: "DrainLeavesPods", details: this.guarded(staying) });
    const startMs = clock.nowMs;
    const leaving = pods.filter((pod) => !staying.includes(pod));
    evictAndWait(clock, leaving, this.rulesFor(drain, node), () => {
      if (staying.length === 0 && !node.gone) {
        drain.drained.add(node);
        this.report(node, { action: "drained", reason: "NodeDrained", details: { tookMs: clock.nowMs - startMs } });
      }
      passTurn();
    });
  }

  private rulesFor(drain: Drain, node: Node): EvictionRules {
    const { clock, evictions } = this.context;
    return {
      evict: (pod) => evictions.evict(pod, pod.template.terminationGraceMs),
      later: (delayMs, step) => clock.after(delayMs, Phase.Drain, () => drain.isGivenUp || step()),
      retryAfterMs: () => RETRY_MS,
      evictionTimeoutMs: Infinity,
      pollMs: POLL_MS,
      shutdownTimeoutMs: Infinity,
      onRound: (round, evicted, refused) => {
        if (evicted.length > 0)
          this.report(node, { action: "evict", reason: "DrainEvicted", details: { pods: countByOwner(evicted) } });
        if (refused.length === 0 || (round > 0 && evicted.length === 0)) return;
        this.report(node, { action: "wait", reason: "DrainHeldByBudget", details: this.guarded(refused) });
      },
    };
  }

  private guarded(pods: readonly Pod[]): { pods: OwnerPods[]; budgets: string[] } {
    const budgets = new Set(pods.flatMap((pod) => this.context.evictions.budgetsOf(pod)));
    return { pods: countByOwner(pods), budgets: [...budgets].map(({ spec }) => spec.id) };
  }

  private giveUp(drain: Drain): void {
    drain.isGivenUp = true;
    for (const node of drain.nodes) {
      const others = (this.cordons.get(node) ?? 1) - 1;
      if (others > 0) this.cordons.set(node, others);
      else this.cordons.delete(node);
      if (others > 0 || node.gone) continue;
      this.context.cluster.updateNode(node, { cordoned: false });
      this.report(node, {
        action: "uncordon",
        reason: "NodeUncordoned",
        details: { wasDrained: drain.drained.has(node) },
      });
    }
  }

  private report(node: Node, step: Step): void {
    this.context.recorder.record({ controller: "event", subject: `nodes.${node.name}`, ...step });
  }
}
