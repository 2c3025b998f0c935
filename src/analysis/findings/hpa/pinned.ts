import type { ScalingDecision } from "../../../model/decision-kinds.js";
import { MINUTE_MS } from "../../../model/duration.js";
import type { Scenario } from "../../../model/scenario.js";
import { lengthMs, measuredSpan, spansWhere, totalMs } from "../../../wording/spans.js";
import { trackOf } from "../../../wording/tracks.js";
import { figuresOf } from "../figures.js";
import type { Detector, Symptom } from "../symptom.js";
import { decidingReport } from "./deciding-metric.js";
import { podMetricsBehind } from "./peak-need.js";

/** Twice the default scale-down window, which keeps an HPA capped that long after a mere spike. */
const PINNED_MS = 10 * MINUTE_MS;
const HARMFULLY_PINNED_MS = 2 * MINUTE_MS;

export function detectPinnedHpas(scenario: Scenario): Detector {
  const hungriest = new Map<string, ScalingDecision>();
  const measured = measuredSpan(scenario);
  return {
    records: (signal) => signal.endsWith(".scalingLimited"),
    hears: ["hpa"],
    onDecision(decision) {
      if (decision.reason !== "TooManyReplicas") return;
      const most = hungriest.get(decision.subject)?.details.recommendation ?? 0;
      if (decision.details.recommendation > most) hungriest.set(decision.subject, decision);
    },
    finish: (run) =>
      [...hungriest].flatMap(([subject, decision]): Symptom | [] => {
        const limited = trackOf(run.signals, `${subject}.scalingLimited`);
        const spans = spansWhere(limited, measured, (reason) => reason === "TooManyReplicas");
        const lastedMs = totalMs(spans);
        const unmetMs = (figuresOf(run, "workloads", subject).secondsUnmet ?? 0) * 1000;
        const enoughMs = unmetMs >= HARMFULLY_PINNED_MS ? 0 : Math.min(PINNED_MS, 0.9 * lengthMs(measured));
        if (!spans[0] || lastedMs < Math.max(HARMFULLY_PINNED_MS, enoughMs)) return [];
        const entries = podMetricsBehind(scenario, subject, decidingReport(decision));
        const followsReplicas = entries.length === 0 || entries.some(({ total }) => total !== null);
        const heading = { subject, atMs: spans[0].fromMs, lastedMs, variant: String(followsReplicas) };
        return { kind: "PinnedAtMaxReplicas", ...heading, decision, followsReplicas, spans };
      }),
  };
}
