import type { Scenario } from "../../../model/scenario.js";
import { idOf } from "../../tracks.js";
import { groupNodeMs, wasteIn } from "../figures.js";
import { lengthMs, measuredSpan, MINUTE_MS, overlap } from "../spans.js";
import type { Detector, GroupScaleUp, Symptom } from "../symptom.js";

/** One pause is the flag at work. It is a finding once a node is this late, and the group loses this share of its time. */
const LATE_MS = 10 * MINUTE_MS;
const WASTED_SHARE = 0.02;
const SCALE_UPS_KEPT = 4;

type Delay = Pick<
  Symptom<"CooldownRestarted">,
  "node" | "dueAtMs" | "freedAtMs" | "scaleUps" | "lastedMs" | "atMs" | "nodeMs"
>;

/** Unneeded nodes that outlive their timer because the pause after a scale-up covers the whole cluster. */
export function detectRestartedCooldowns(scenario: Scenario): Detector {
  const flags = scenario.clusterAutoscaler;
  if (!flags || flags["scale-down-delay-type-local"] || scenario.nodeGroups.length < 2) return { finish: () => [] };
  const pauseMs = flags["scale-down-delay-after-add"];
  const unneeded = new Map<string, { group: string; dueAtMs: number; paused: boolean }>();
  const lastScaleUpsMs = new Map<string, number>();
  const delays = new Map<string, Delay>();
  let recent: GroupScaleUp[] = [];

  const release = (subject: string, atMs: number): void => {
    const timer = unneeded.get(subject);
    unneeded.delete(subject);
    if (!timer?.paused) return;
    const { group, dueAtMs } = timer;
    const fromMs = Math.max(dueAtMs, (lastScaleUpsMs.get(group) ?? -Infinity) + pauseMs);
    const freedAtMs = Math.min(atMs, (recent.at(-1)?.atMs ?? 0) + pauseMs);
    const lateMs = lengthMs(overlap({ fromMs, toMs: freedAtMs }, measuredSpan(scenario)));
    if (lateMs === 0) return;
    const known = delays.get(group);
    const scaleUps = recent.filter((scaleUp) => scaleUp.group !== group && scaleUp.atMs + pauseMs > fromMs);
    const worst =
      known && known.lastedMs >= lateMs
        ? known
        : { node: idOf(subject), dueAtMs, freedAtMs, scaleUps, lastedMs: lateMs };
    delays.set(group, { ...worst, atMs: known?.atMs ?? fromMs, nodeMs: (known?.nodeMs ?? 0) + lateMs });
  };
  const releaseAll = (atMs: number): void => [...unneeded.keys()].forEach((subject) => release(subject, atMs));

  return {
    onDecision(decision) {
      const { subject, atMs } = decision;
      if (decision.reason === "ScaledUpGroup" || decision.reason === "MinSizeEnforced") {
        lastScaleUpsMs.set(idOf(subject), atMs);
        recent = [...recent.slice(1 - SCALE_UPS_KEPT), { group: idOf(subject), atMs }];
      } else if (decision.reason === "ScaleDownInCooldown") {
        const timer = unneeded.get(subject);
        if (timer) timer.paused = true;
      } else if (decision.action === "unneeded") {
        release(subject, atMs);
        unneeded.set(subject, {
          group: decision.details.group ?? "",
          dueAtMs: decision.details.dueAtMs,
          paused: false,
        });
      } else if (decision.action === "keep" || decision.action === "drain" || decision.reason === "NodeLost")
        release(subject, atMs);
      else if (decision.reason === "ClusterUnhealthy") releaseAll(atMs);
    },
    finish(run) {
      releaseAll(scenario.durationMs);
      return [...delays]
        .filter(
          ([group, { lastedMs, nodeMs }]) => lastedMs > LATE_MS && nodeMs >= WASTED_SHARE * groupNodeMs(run, group),
        )
        .map(([group, delay]) => ({
          kind: "CooldownRestarted",
          subject: `nodeGroups.${group}`,
          ...delay,
          ...wasteIn(run, group, delay.nodeMs),
        }));
    },
  };
}
