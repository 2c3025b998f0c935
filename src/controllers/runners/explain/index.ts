import type { ScenarioEvent } from "../../../model/events.js";
import type { EventMark, Explainer } from "../../../wording/explainer.js";
import type { RunnerDecision } from "../model/decisions.js";
import { runnerChanges } from "./changes.js";
import { detectRunnerTrouble } from "./findings.js";
import { runnerFigures, runnerSection } from "./report.js";
import { explainRunnerPool } from "./runner-pool.js";
import { describeRunnerDecision } from "./wording.js";

function markEvent(event: ScenarioEvent): EventMark | null {
  if (event.kind !== "setRunnerReplicas" && event.kind !== "setRunnerAutoscaler" && event.kind !== "setScaleSet")
    return null;
  const change = event.kind === "setRunnerReplicas" ? `replicas set to ${event.replicas}` : "scaling changed";
  return ["change", `runners.${event.pool}`, `${event.pool}: ${change}`];
}

export const RUNNERS_EXPLAINER: Explainer<RunnerDecision> = {
  describe: describeRunnerDecision,
  explain: (history) => (history.subject.scope === "runners" ? explainRunnerPool(history) : null),
  changes: runnerChanges,
  detectors: [detectRunnerTrouble],
  charts: runnerSection,
  headline: runnerFigures,
  markEvent,
};
