import { Phase, type Timer } from "../../../engine/clock.js";
import type { Context } from "./context.js";

// Upstream: cluster-autoscaler/loop/trigger.go

/** Where upstream would loop again at once; the simulated autoscaler passes at most once an instant. */
const AT_ONCE_MS = 1000;
const LOOPS_AFTER_ACTING = 2;

/** Runs `loop` now and each scan interval, or sooner under `frequent-loops-enabled`. It returns whether it acted. */
export function scheduleLoops({ clock, flags, cluster }: Context, loop: () => boolean): void {
  const intervalMs = flags["scan-interval"];
  if (!flags["frequent-loops-enabled"]) return clock.every(intervalMs, Phase.ClusterAutoscaler, loop);

  let next: { atMs: number; timer: Timer } | null = null;
  let lastLoopMs = -Infinity;
  let hurriedLoops = 0;
  const loopBy = (atMs: number): void => {
    if (next && next.atMs <= atMs) return;
    next?.timer.cancel();
    next = { atMs, timer: clock.at(atMs, Phase.ClusterAutoscaler, run) };
  };
  const run = (): void => {
    next = null;
    lastLoopMs = clock.nowMs;
    hurriedLoops = loop() ? LOOPS_AFTER_ACTING : Math.max(0, hurriedLoops - 1);
    loopBy(clock.nowMs + (hurriedLoops > 0 ? Math.min(AT_ONCE_MS, intervalMs) : intervalMs));
  };
  loopBy(0);

  cluster.onPodChange(
    (pod) => {
      if (pod.template.gated) return;
      // By this phase the scheduler has had its try.
      clock.after(0, Phase.Dispatch, () => {
        if (pod.phase === "pending") loopBy(clock.nowMs + (lastLoopMs === clock.nowMs ? AT_ONCE_MS : 0));
      });
    },
    ["created"],
  );
}
