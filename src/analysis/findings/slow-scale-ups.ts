import { allHpas } from "../../controllers/keda/model/index.js";
import { highest } from "../../engine/collections.js";
import { lastIndexAtOrBefore } from "../../engine/track.js";
import { canGoUnmet, isDemand } from "../../model/demand-bounds.js";
import { formatDuration, MINUTE_MS } from "../../model/duration.js";
import type { PodStart, Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { subjectName } from "../../model/subject.js";
import { figuresOf } from "../../wording/figures.js";
import { jobWaits, lasting, unmetDemand } from "../../wording/phrases.js";
import { isPositive, lengthMs, measuredSpan, overlap, type Span, spansWhere } from "../../wording/spans.js";
import type { Detector, FindingKinds, Setting, Symptom, Words } from "../../wording/symptom.js";
import { trackOf } from "../../wording/tracks.js";

/** A scale-up is slow if demand goes unmet for this long meanwhile, or if a pod waits `NODE_WAIT_MS` for a new node. */
const UNMET_MS = MINUTE_MS;
const NODE_WAIT_MS = 5 * MINUTE_MS;

type SlowScaleUp = Symptom<"SlowScaleUp">;

/** Workloads under an HPA whose pods can serve only so much. The others have no unmet demand worth following. */
function boundedSubjects(scenario: Scenario): Set<string> {
  const scaled = new Set(allHpas(scenario).map(({ target }) => target));
  const bounded = scenario.metrics
    .filter(isDemand)
    .filter((metric) => scaled.has(metric.workload) && canGoUnmet(metric, scenario));
  return new Set(bounded.map(({ workload }) => `workloads.${workload}`));
}

function divide(subject: string, neededAtMs: number, start: PodStart): SlowScaleUp {
  const { createdAtMs, boundAtMs, readyAtMs } = start;
  const requestedAtMs = Math.max(createdAtMs, start.nodeRequestedAtMs ?? createdAtMs);
  const nodeReadyAtMs = start.nodeReadyAtMs ?? createdAtMs;
  const stagesMs = {
    hpa: createdAtMs - neededAtMs,
    autoscaler: requestedAtMs - createdAtMs,
    nodeBoot: nodeReadyAtMs - requestedAtMs,
    room: boundAtMs - nodeReadyAtMs,
    podStart: readyAtMs - boundAtMs,
  };
  return { kind: "SlowScaleUp", subject, atMs: neededAtMs, lastedMs: readyAtMs - neededAtMs, stagesMs };
}

/** The last time in the span at which the wanted count rose. */
function lastRiseMs(run: Run, subject: string, { fromMs, toMs }: Span): number | null {
  const { timesMs, values } = trackOf(run.signals, `${subject}.replicas`);
  for (let index = lastIndexAtOrBefore(timesMs, toMs); (timesMs[index] ?? -1) >= fromMs; index--) {
    if (Number(values[index]) > Number(values[index - 1] ?? Infinity)) return timesMs[index] ?? null;
  }
  return null;
}

/** A pod that helped to end the shortage. Only the slowest pod's way is known, but one that needs no node has only one way. */
function podFor(scenario: Scenario, run: Run, subject: string, shortage: Span): PodStart | null {
  const slowest = run.slowestStarts.get(subject);
  const startupMs = scenario.workloads.find(({ id }) => id === subjectName(subject))?.startupMs ?? 0;
  if (slowest && slowest.boundAtMs > slowest.createdAtMs) {
    const way = { fromMs: slowest.createdAtMs, toMs: slowest.readyAtMs };
    return lengthMs(overlap(way, shortage)) > 0 ? slowest : null;
  }
  const createdAtMs = lastRiseMs(run, subject, { ...shortage, toMs: shortage.toMs - startupMs });
  if (createdAtMs === null) return null;
  return {
    createdAtMs,
    nodeRequestedAtMs: null,
    nodeReadyAtMs: null,
    boundAtMs: createdAtMs,
    readyAtMs: createdAtMs + startupMs,
  };
}

function slowestShortage(scenario: Scenario, run: Run, subject: string): SlowScaleUp | undefined {
  const shortages = spansWhere(trackOf(run.signals, `${subject}.unmetFraction`), measuredSpan(scenario), isPositive);
  const slow = shortages.flatMap((shortage) => {
    const pod = lengthMs(shortage) >= UNMET_MS && podFor(scenario, run, subject, shortage);
    if (!pod || pod.readyAtMs - shortage.fromMs < UNMET_MS) return [];
    return divide(subject, Math.min(shortage.fromMs, pod.createdAtMs), pod);
  });
  return highest(slow, ({ lastedMs }) => lastedMs);
}

/** One unlucky pod among hundreds is not a slow scale-up. */
function waitedLongForNodes(run: Run, subject: string, pod: PodStart): boolean {
  const usual = figuresOf(run, "workloads", subject).pendingP95 ?? figuresOf(run, "runners", subject).waitP95 ?? 0;
  return pod.nodeReadyAtMs !== null && pod.boundAtMs - pod.createdAtMs >= NODE_WAIT_MS && usual * 1000 >= NODE_WAIT_MS;
}

export function detectSlowScaleUps(scenario: Scenario): Detector {
  const bounded = boundedSubjects(scenario);
  const signals = new Set([...bounded].flatMap((subject) => [`${subject}.unmetFraction`, `${subject}.replicas`]));
  return {
    hears: [],
    records: (signal) => signals.has(signal),
    finish: (run) =>
      [...new Set([...bounded, ...run.slowestStarts.keys()])].flatMap((subject) => {
        const shortage = bounded.has(subject) && slowestShortage(scenario, run, subject);
        if (shortage) return shortage;
        const pod = run.slowestStarts.get(subject);
        return pod && waitedLongForNodes(run, subject, pod) ? divide(subject, pod.createdAtMs, pod) : [];
      }),
  };
}

export type ScaleUpStage = "hpa" | "autoscaler" | "room" | "nodeBoot" | "podStart";

const STAGES: Record<ScaleUpStage, { name: string; fix: string }> = {
  hpa: {
    name: "for the HPA to ask for it",
    fix: "Lower the HPA's target or raise minReplicas for more headroom, and let behavior.scaleUp take bigger steps.",
  },
  autoscaler: {
    name: "for the autoscaler to ask for a node",
    fix: "Lower scan-interval and new-pod-scale-up-delay, or keep spare room: a pod waits another round when others take the node that was meant for it.",
  },
  nodeBoot: {
    name: "for the node to boot",
    fix: "Keep spare room with a higher minSize or low-priority placeholder pods, or shorten the group's provisionTime and startupTime.",
  },
  room: { name: "for room on a node", fix: "Keep spare room with a higher minSize or low-priority placeholder pods." },
  podStart: {
    name: "for the pod to start",
    fix: "Shorten the pod's startupTime, or keep more pods running to cover it.",
  },
};

const SPARE_ROOM = "Keep spare room with low-priority placeholder pods";
const FIXES_WITHOUT_GROUPS: Partial<Record<ScaleUpStage, string>> = {
  autoscaler: `${SPARE_ROOM}: a pod waits for another batch when others take the node that was meant for it.`,
  nodeBoot: `${SPARE_ROOM}, or shorten the pool's provisionTime and startupTime.`,
  room: `${SPARE_ROOM}.`,
};

function describeSlowScaleUp(
  { subject, atMs, lastedMs, stagesMs }: Symptom<"SlowScaleUp">,
  { run, scenario }: Setting,
): Words {
  const stages = (["hpa", "autoscaler", "nodeBoot", "room", "podStart"] as const).filter(
    (stage) => stagesMs[stage] > 0,
  );
  const parts = stages.map((stage) => `${lasting(stagesMs[stage])} ${STAGES[stage].name}`);
  const delayMs = scenario.hpaController.metricsDelayMs;
  const longest = highest(stages, (stage) => stagesMs[stage]) ?? "podStart";
  return {
    title: `${subjectName(subject)} took ${lasting(lastedMs)} to scale up`,
    evidence: `From ${formatDuration(atMs)} until its slowest new pod was ready: ${parts.join(", ")}.${stagesMs.hpa > 0 && delayMs > 0 ? ` The HPA's samples were ${formatDuration(delayMs)} old (metricsDelay).` : ""}`,
    cost:
      unmetDemand(run, subject) || jobWaits(run, subject) || `The workload ran short of pods for ${lasting(lastedMs)}.`,
    suggestion: (scenario.nodeGroups.length === 0 && FIXES_WITHOUT_GROUPS[longest]) || STAGES[longest].fix,
  };
}

declare module "../../wording/symptom.js" {
  interface Facts {
    SlowScaleUp: { stagesMs: Record<ScaleUpStage, number> };
  }
}

export const SLOW_SCALE_UP_FINDINGS: FindingKinds<"SlowScaleUp"> = {
  SlowScaleUp: {
    rank: 180,
    meaning: "New capacity came late; the wait is divided among HPA, autoscaler, node boot and pod start",
    words: describeSlowScaleUp,
  },
};
