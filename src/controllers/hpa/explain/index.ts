import type { Explainer } from "../../../wording/explainer.js";
import type { HpaDecision } from "../model/decisions.js";
import { hpaChanges } from "./changes.js";
import { hpaCharts } from "./charts.js";
import { detectHpaFaults, FAULT_FINDINGS } from "./findings/faults.js";
import { detectMisreadings, MISREADING_FINDINGS } from "./findings/misreadings.js";
import { detectPinnedHpas, PINNED_FINDINGS } from "./findings/pinned.js";
import { detectReplicaResets, RESET_FINDINGS } from "./findings/resets.js";
import { detectSurplusReplicas, SURPLUS_FINDINGS } from "./findings/surplus.js";
import { describeHpaDecision } from "./wording.js";
import { explainWorkload } from "./workload.js";

export const HPA_EXPLAINER: Explainer<HpaDecision> = {
  describe: describeHpaDecision,
  explain: (history) => (history.subject.scope === "workloads" ? explainWorkload(history) : null),
  changes: hpaChanges,
  detectors: [detectHpaFaults, detectPinnedHpas, detectReplicaResets, detectSurplusReplicas, detectMisreadings],
  workloadCharts: hpaCharts,
  markEvent: (event) =>
    event.kind === "setHpa" ? ["change", `workloads.${event.hpa.target}`, `${event.hpa.target}: HPA changed`] : null,
};

export const HPA_FINDINGS = {
  ...PINNED_FINDINGS,
  ...FAULT_FINDINGS,
  ...RESET_FINDINGS,
  ...SURPLUS_FINDINGS,
  ...MISREADING_FINDINGS,
};
