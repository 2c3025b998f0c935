import { expectationPlan, judgeRun } from "../../analysis/evaluate.js";
import { watchForFindings } from "../../analysis/findings/diagnosis.js";
import { locateWarnings } from "../../analysis/located.js";
import type { Track } from "../../engine/track.js";
import type { Decision } from "../../model/decision.js";
import type { RecordingPlan } from "../../model/run.js";
import type { RunOutcome } from "../../output/json/run.js";
import { startSimulation } from "../../simulation/simulate.js";
import { markFailed } from "../exit-status.js";
import { startProgress } from "../progress.js";
import type { OpenScenario } from "../scenario-file.js";
import { printWarnings } from "../streams.js";
import type { Selection } from "./selection.js";

/** Simulated time between two looks at the reader. Only this much of the timeline is ever held. */
const STEP_MS = 60_000;
/** With no timeline to hold, steps serve only the progress bar. */
const PROGRESS_STEPS = 200;

/** A run that goes forward only as its decisions are read. */
export interface Playback {
  decisions: Iterable<Decision>;
  /** Complete up to the last decision read, and to the end once they have run out. */
  recorded: ReadonlyMap<string, Track>;
  /** Plays whatever is left, prints the run's warnings and sets the exit status. Later calls give the same outcome. */
  finish(): RunOutcome;
}

export function startPlayback(opened: OpenScenario, selection: Selection, ...plans: RecordingPlan[]): Playback {
  const { scenario, locate } = opened;
  const unread: Decision[] = [];
  const timeline: RecordingPlan = {
    records: selection.showsSignal,
    traces: selection.traces,
    onDecision: (decision) => void (selection.showsDecision(decision) && unread.push(decision)),
  };
  const watch = watchForFindings(scenario);
  const simulation = startSimulation(scenario, timeline, expectationPlan(scenario), watch.plan, ...plans);

  const stepMs = Math.max(STEP_MS, selection.hasDecisions ? 0 : Math.ceil(scenario.durationMs / PROGRESS_STEPS));

  function* play(): Generator<Decision> {
    const progress = startProgress("Simulating");
    for (let timeMs = 0; timeMs < scenario.durationMs + stepMs; timeMs += stepMs) {
      simulation.advanceTo(Math.min(timeMs, scenario.durationMs));
      progress.update(timeMs / scenario.durationMs);
      yield* unread.splice(0);
    }
    progress.stop();
  }
  const decisions = play();

  const conclude = (): RunOutcome => {
    while (!decisions.next().done);
    const evaluation = judgeRun(scenario, simulation.finish());
    if (!evaluation.passed) markFailed();
    const signals = selection.pickSignals(evaluation.run.signals);
    const warnings = locateWarnings(evaluation.run, locate);
    printWarnings(warnings);
    return { evaluation, signals, findings: watch.finish(evaluation.run), warnings: [...opened.warnings, ...warnings] };
  };
  let outcome: RunOutcome | undefined;
  return { decisions, recorded: simulation.signals, finish: () => (outcome ??= conclude()) };
}
