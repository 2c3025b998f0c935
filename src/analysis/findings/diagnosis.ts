import { ALL_EXPLAINERS, CONTROLLER_FINDINGS, describeDecision } from "../../controllers/explainers.js";
import { addTo, groupedBy } from "../../engine/collections.js";
import type { Finding, Focus } from "../../model/finding.js";
import { listed } from "../../model/names.js";
import type { RecordingPlan, Run } from "../../model/run.js";
import type { Scenario } from "../../model/scenario.js";
import { subjectName } from "../../model/subject.js";
import type { Detector, FindingKind, FindingKinds, Setting, Symptom, Words } from "../../wording/symptom.js";
import { detectFlapping, FLAPPING_FINDINGS } from "./flapping.js";
import { detectLostPods, LOST_POD_FINDINGS } from "./lost-pods.js";
import { detectOverloads, OVERLOAD_FINDINGS } from "./overloads.js";
import { detectSlowScaleUps, SLOW_SCALE_UP_FINDINGS } from "./slow-scale-ups.js";
import { detectLopsidedSpreads, SPREAD_FINDINGS } from "./spreads.js";
import { detectUnmetDemand, UNMET_FINDINGS } from "./unmet-demand.js";

const DETECTORS = [
  ...ALL_EXPLAINERS.flatMap(({ detectors }) => detectors),
  detectFlapping,
  detectSlowScaleUps,
  detectUnmetDemand,
  detectLostPods,
  detectOverloads,
  detectLopsidedSpreads,
];

export const FINDING_KINDS: FindingKinds<FindingKind> = {
  ...CONTROLLER_FINDINGS,
  ...FLAPPING_FINDINGS,
  ...SLOW_SCALE_UP_FINDINGS,
  ...UNMET_FINDINGS,
  ...LOST_POD_FINDINGS,
  ...OVERLOAD_FINDINGS,
  ...SPREAD_FINDINGS,
};

/** Like symptoms: the worst, and the subjects of the others. */
interface Diagnosis {
  symptom: Symptom;
  alike: string[];
}

/** Who bears the cost: the owner of the pods that wait, or else the subject. */
function ownerOf(symptom: Symptom): string {
  return "owner" in symptom ? symptom.owner : symptom.subject;
}

/** A wait gets no finding of its own where another finding gives its cause. */
function isExplained(symptom: Symptom, causes: readonly Symptom[]): boolean {
  if (!["PodsStayPending", "SlowScaleUp", "JobsWaitLong"].includes(symptom.kind)) return false;
  const endMs = symptom.atMs + symptom.lastedMs;
  return causes.some((cause) => {
    const coincides = cause.atMs <= endMs && symptom.atMs <= cause.atMs + cause.lastedMs;
    if (FINDING_KINDS[cause.kind].explainsWaits === "all") return coincides;
    return ownerOf(cause) === symptom.subject && (coincides || symptom.kind === "JobsWaitLong");
  });
}

function isEcho<Kind extends FindingKind>(symptom: Symptom<Kind>, ofOwner: readonly Symptom[]): boolean {
  return (
    FINDING_KINDS[symptom.kind].isEcho?.(
      symptom,
      ofOwner.filter(({ kind }) => kind !== symptom.kind),
    ) ?? false
  );
}

function withoutEchoes(symptoms: readonly Symptom[]): Symptom[] {
  const byOwner = groupedBy(symptoms, ownerOf);
  const causes = symptoms.filter(({ kind }) => FINDING_KINDS[kind].explainsWaits);
  const left = symptoms.filter(
    (symptom) => !isExplained(symptom, causes) && !isEcho(symptom, byOwner.get(ownerOf(symptom)) ?? []),
  );
  // A wait that ended with a new node is left to the SlowScaleUp finding, which gives its stages.
  const slow = new Set(left.flatMap(({ kind, subject }) => (kind === "SlowScaleUp" ? subject : [])));
  return left.filter(
    (symptom) => symptom.kind !== "PodsStayPending" || symptom.unresolved || !slow.has(symptom.subject),
  );
}

function mergeAndRank(symptoms: readonly Symptom[]): Diagnosis[] {
  const ranked = symptoms.toSorted(
    (a, b) => FINDING_KINDS[a.kind].rank - FINDING_KINDS[b.kind].rank || b.lastedMs - a.lastedMs,
  );
  const merged = new Map<string, { symptom: Symptom; owners: Set<string> }>();
  for (const symptom of ranked) {
    const key = `${symptom.kind} ${symptom.variant}`;
    const known = merged.get(key) ?? { symptom, owners: new Set() };
    merged.set(key, known);
    known.owners.add(ownerOf(symptom));
  }
  return [...merged.values()].map(({ symptom, owners }) => ({ symptom, alike: [...owners].slice(1) }));
}

function wordsFor<Kind extends FindingKind>(symptom: Symptom<Kind>, setting: Setting): Words {
  return FINDING_KINDS[symptom.kind].words(symptom, setting);
}

/** It points at the decision that the evidence quotes, or else at the start. */
function focusOf(symptom: Symptom, { durationMs }: Scenario): Focus {
  const { subject, atMs, lastedMs, shownOn = [] } = symptom;
  const spans = symptom.spans ?? [{ fromMs: atMs, toMs: Math.min(durationMs, atMs + lastedMs) }];
  const quotedAtMs = "decision" in symptom ? (symptom.decision?.atMs ?? atMs) : atMs;
  return { subjects: [...new Set([...shownOn, subject, ownerOf(symptom)])], spans, atMs: quotedAtMs };
}

function findingOf({ symptom, alike }: Diagnosis, setting: Setting): Finding {
  const { kind, subject, atMs } = symptom;
  const { title, evidence, cost, suggestion } = wordsFor(symptom, setting);
  const focus = focusOf(symptom, setting.scenario);
  const affected = [...new Set([...focus.subjects, ...alike])];
  const finding = {
    kind,
    subject,
    atMs,
    title,
    evidence,
    cost,
    suggestion,
    focus,
    affected,
    rank: FINDING_KINDS[kind].rank,
  };
  if (alike.length === 0) return finding;
  return {
    ...finding,
    title: `${title} (${alike.length} more affected)`,
    evidence: `${evidence} Also affected: ${listed(alike.map(subjectName), 5)}.`,
    cost: `For ${subjectName(ownerOf(symptom))} alone: ${cost.charAt(0).toLowerCase()}${cost.slice(1)}`,
  };
}

/** Add `plan` to a run, then hand the run to `finish` for its findings, the gravest first. */
export function watchForFindings(scenario: Scenario): { plan: RecordingPlan; finish(run: Run): Finding[] } {
  const detectors = DETECTORS.map((detect) => detect(scenario));
  const listeners = new Map<string, Detector[]>();
  for (const detector of detectors) {
    for (const controller of detector.hears) addTo(listeners, controller, detector);
  }
  return {
    plan: {
      records: (signal) => detectors.some((detector) => detector.records?.(signal)),
      metersCpuOf: (type) => detectors.some((detector) => detector.metersCpuOf?.(type)),
      onDecision(decision) {
        for (const detector of listeners.get(decision.controller) ?? []) detector.onDecision?.(decision);
      },
    },
    finish(run) {
      const diagnoses = mergeAndRank(withoutEchoes(detectors.flatMap((detector) => detector.finish(run))));
      return diagnoses.map((diagnosis) => findingOf(diagnosis, { scenario, run, describe: describeDecision }));
    },
  };
}
