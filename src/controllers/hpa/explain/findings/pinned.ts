import { formatDuration, MINUTE_MS } from "../../../../model/duration.js";
import type { Run } from "../../../../model/run.js";
import type { Scenario } from "../../../../model/scenario.js";
import { subjectName } from "../../../../model/subject.js";
import { figuresOf } from "../../../../wording/figures.js";
import { lasting, sentences, unmetDemand } from "../../../../wording/phrases.js";
import { lengthMs, measuredSpan, type Span, spansWhere, totalMs } from "../../../../wording/spans.js";
import type { Detector, FindingKinds, Setting, Symptom, Words } from "../../../../wording/symptom.js";
import { trackOf } from "../../../../wording/tracks.js";
import { decidingReport, type ScalingDecision } from "../../model/decisions.js";
import { quoted } from "../wording.js";
import { peakNeed, podMetricsBehind } from "./peak-need.js";

/** Twice the default scale-down window, which keeps an HPA capped that long after a mere spike. */
const PINNED_MS = 10 * MINUTE_MS;
const HARMFULLY_PINNED_MS = 2 * MINUTE_MS;

export function detectPinnedHpas(scenario: Scenario): Detector {
  const hungriest = new Map<string, ScalingDecision>();
  const measured = measuredSpan(scenario);
  return {
    records: (signal) => signal.endsWith(".scalingLimited") || signal.endsWith(".scalingActive"),
    hears: ["hpa"],
    onDecision(decision) {
      if (decision.reason !== "TooManyReplicas") return;
      const most = hungriest.get(decision.subject)?.details.recommendation ?? 0;
      if (decision.details.recommendation > most) hungriest.set(decision.subject, decision);
    },
    finish: (run) =>
      [...hungriest].flatMap(([subject, decision]): Symptom | [] => {
        const limited = trackOf(run.signals, `${subject}.scalingLimited`);
        const active = trackOf(run.signals, `${subject}.scalingActive`);
        // At zero the HPA leaves its other conditions as they were.
        const spans = spansWhere(limited, measured, (reason) => reason === "TooManyReplicas").flatMap((span) =>
          spansWhere(active, span, (reason) => reason !== "ScalingDisabled"),
        );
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

function pinnedFix(symptom: Symptom<"PinnedAtMaxReplicas">, scenario: Scenario): string {
  const { decision, followsReplicas } = symptom;
  const { name } = decidingReport(decision);
  if (!followsReplicas) {
    return `More pods do not lower ${name}, which each pod uses whatever the load. Raise the request or the target, or scale on another metric.`;
  }
  const peak = peakNeed(scenario, symptom);
  return peak
    ? `Raise maxReplicas. The peak at ${formatDuration(peak.atMs)} needs ${peak.pods} pods to hold ${name} at its target.`
    : `Raise maxReplicas. The HPA asked for ${decision.details.recommendation} then, and the peak may need more: a run with a far higher limit shows how many.`;
}

/** The summary counts all the time at the limit, and the finding only the time in which the HPA wanted more. */
function longerAtMax({ subject, lastedMs }: Symptom<"PinnedAtMaxReplicas">, run: Run): string {
  const atMaxMs = (figuresOf(run, "workloads", subject).secondsAtMax ?? 0) * 1000;
  if (atMaxMs - lastedMs < MINUTE_MS) return "";
  return `It stood at maxReplicas for ${formatDuration(atMaxMs)} in all (secondsAtMax), but for ${lasting(atMaxMs - lastedMs)} of that it wanted no more.`;
}

function describePinned(symptom: Symptom<"PinnedAtMaxReplicas">, { run, scenario }: Setting): Words {
  const { subject, lastedMs, decision } = symptom;
  return {
    title: `${subjectName(subject)} was pinned at maxReplicas ${decision.details.maxReplicas} for ${lasting(lastedMs)}`,
    evidence: sentences(quoted(decision), longerAtMax(symptom, run)),
    cost: unmetDemand(run, subject) || "Its pods ran above their target, with no headroom left for more load.",
    suggestion: pinnedFix(symptom, scenario),
  };
}

declare module "../../../../wording/symptom.js" {
  interface Facts {
    PinnedAtMaxReplicas: { decision: ScalingDecision; followsReplicas: boolean; spans: Span[] };
  }
}

export const PINNED_FINDINGS: FindingKinds<"PinnedAtMaxReplicas"> = {
  PinnedAtMaxReplicas: {
    rank: 140,
    meaning: "An HPA wants more than `maxReplicas`",
    words: describePinned,
  },
};
