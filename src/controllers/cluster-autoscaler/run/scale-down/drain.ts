// Upstream: cluster-autoscaler/core/scaledown/actuation/drain.go
import { labelValue } from "../../../../model/labels.js";
import { ANNOTATIONS, DELAY_DELETION_PREFIX } from "../../../../model/well-known.js";
import { countByOwner, type Pod, podId } from "../../../../state/pod.js";
import { evictAndWait, type EvictionRules } from "../../../../world/eviction/evict-and-wait.js";
import type { DrainFailure } from "../../model/decisions.js";
import type { DrainBand } from "../../model/flags.js";
import type { Context } from "../context.js";
import { isExpendable } from "../snapshot/snapshot.js";
import type { TrackedNode } from "../tracked.js";
import type { Drainability } from "./drainability.js";
import type { RecentEvictions } from "./recent-evictions.js";
import { isLongTerminating } from "./utilization.js";

const EVICTION_RETRY_MS = 10_000;
const POLL_MS = 5000;
/** How long past its grace period a pod may take to go. */
const SHUTDOWN_HEADROOM_MS = 30_000;

export interface DrainContext {
  context: Context;
  drainability: Drainability;
  recentEvictions: RecentEvictions;
  later(delayMs: number, step: () => void): void;
}

/** Pods that are evicted together. */
interface Wave {
  graceMs: number;
  awaited: Pod[];
  /** Their eviction is retried like any other, but may fail, and their end is not waited for. */
  bestEffort: Pod[];
}

/** Empties one tainted node: checks it again, evicts its pods wave by wave, and waits for them to go. */
export class Drain {
  private waves: Wave[] = [];

  constructor(
    private readonly tracked: TrackedNode,
    private readonly parts: DrainContext,
    private readonly done: (failure: DrainFailure | null) => void,
  ) {}

  start(): void {
    const { context, drainability } = this.parts;
    const { deletion, host } = this.tracked;
    const pods = host.pods.filter((pod) => !isExpendable(pod, context));
    const movers = drainability.podsToMove(pods, (budget) =>
      deletion === "drain" ? budget.disruptionsAllowed() : Infinity,
    );
    if (!Array.isArray(movers)) return this.done({ cause: "blocked", ...movers });
    const [newcomer] = movers;
    if (deletion === "empty" && newcomer) return this.done({ cause: "no-longer-empty", pod: podId(newcomer) });
    this.waves = this.planWaves(pods);
    // Every drain that starts in this instant makes its check before any of them evicts.
    this.parts.later(0, () => this.nextWave());
  }

  private planWaves(pods: readonly Pod[]): Wave[] {
    const { flags, clock } = this.parts.context;
    const occupied = this.tracked.deletion === "drain";
    const configured = flags["drain-priority-config"].toSorted((a, b) => a.priority - b.priority);
    const bands: DrainBand[] =
      configured.length > 0 ? configured : [{ priority: 0, graceMs: flags["max-graceful-termination-sec"] * 1000 }];
    const evictsDaemons =
      flags[occupied ? "daemonset-eviction-for-occupied-nodes" : "daemonset-eviction-for-empty-nodes"];
    const waves = bands.map(({ graceMs }): Wave => ({ graceMs, awaited: [], bestEffort: [] }));
    for (const pod of pods) {
      const { shape, template } = pod;
      const wish = labelValue(template.annotations, ANNOTATIONS.enableDsEviction);
      if (template.mirror || (shape.daemon && !(wish === undefined ? evictsDaemons : wish === "true"))) continue;
      if (!shape.daemon && isLongTerminating(pod, clock.nowMs)) continue;
      const wave =
        waves[
          Math.max(
            0,
            bands.findLastIndex(({ priority }) => priority <= shape.priority),
          )
        ];
      wave?.[!shape.daemon || (occupied && configured.length > 0) ? "awaited" : "bestEffort"].push(pod);
    }
    return waves;
  }

  private nextWave(): void {
    const wave = this.waves.shift();
    if (!wave) return this.awaitPermission();
    const { clock, flags } = this.parts.context;
    const evictionTimeoutMs = flags["max-pod-eviction-time"];
    const rules: EvictionRules = {
      evict: (pod) => this.evict(pod, wave),
      later: this.parts.later,
      retryAfterMs: () => EVICTION_RETRY_MS,
      evictionTimeoutMs,
      bestEffort: wave.bestEffort,
      pollMs: POLL_MS,
      shutdownTimeoutMs: wave.graceMs + SHUTDOWN_HEADROOM_MS,
      onRound: (round, evicted, refused) => {
        this.noteEvicted(evicted.filter((pod) => !wave.bestEffort.includes(pod)));
        if (round === 0 && refused.length > 0) this.reportRefused(refused, clock.nowMs + evictionTimeoutMs);
      },
    };
    evictAndWait(clock, wave.awaited, rules, (failure) => (failure ? this.done(failure) : this.nextWave()));
  }

  private evict(pod: Pod, { graceMs }: Wave): boolean {
    return this.parts.context.evictions.evict(pod, Math.min(pod.template.terminationGraceMs, graceMs || Infinity));
  }

  /** Nothing in a scenario takes the annotation off again, so it always costs the whole time-out. */
  private awaitPermission(): void {
    const held = Object.keys(this.tracked.node.annotations).some((key) => key.startsWith(DELAY_DELETION_PREFIX));
    const timeoutMs = this.parts.context.flags["node-deletion-delay-timeout"];
    if (held) this.parts.later(timeoutMs, () => this.done(null));
    else this.done(null);
  }

  private noteEvicted(pods: readonly Pod[]): void {
    if (pods.length === 0) return;
    for (const pod of pods) this.parts.recentEvictions.remember(pod);
    const { subject } = this.tracked;
    const details = { pods: countByOwner(pods) };
    this.parts.context.recorder.record({
      controller: "cluster",
      subject,
      action: "evict",
      reason: "PodsEvicted",
      details,
    });
  }

  private reportRefused(pods: readonly Pod[], giveUpAtMs: number): void {
    const { recorder, evictions } = this.parts.context;
    const budgets = [...new Set(pods.flatMap((pod) => evictions.budgetsOf(pod)))];
    const [unsynced] = budgets.flatMap((budget) => {
      const controllerKind = budget.unscalableKind();
      return controllerKind === null ? [] : { budget: budget.spec.id, controllerKind };
    });
    const details = {
      pods: countByOwner(pods),
      budgets: budgets.map(({ spec }) => spec.id),
      giveUpAtMs,
      ...(unsynced && { unsynced }),
    };
    recorder.record({
      controller: "cluster",
      subject: this.tracked.subject,
      action: "evict",
      reason: "EvictionRefused",
      details,
    });
  }
}
