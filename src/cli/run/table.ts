import { traceFailures } from "../../analysis/expectations/failures.js";
import { terminalText } from "../../output/escape.js";
import { expectationLines } from "../../output/terminal/expectations.js";
import { findingLines } from "../../output/terminal/findings.js";
import { summaryLines } from "../../output/terminal/summary.js";
import { timelineLines } from "../../output/terminal/timeline.js";
import type { OpenScenario } from "../scenario-file.js";
import { terminalStyle } from "../terminal.js";
import type { Playback } from "./playback.js";
import type { Selection } from "./selection.js";

/** The name, the timeline, the summary, the findings and the expectations. */
export function* tableLines(opened: OpenScenario, playback: Playback, selection: Selection): Generator<string> {
  const { scenario, locate } = opened;
  const { sampling, showsSubject } = selection;
  const style = terminalStyle();
  yield* [style.paint.bold(terminalText(scenario.name)), ""];
  if (selection.hasDecisions) {
    const stateSignals = (): Playback["recorded"] => selection.pickSignals(playback.recorded);
    yield* timelineLines({ scenario, decisions: playback.decisions, stateSignals, sampling }, style);
    yield "";
  }
  const { evaluation, findings } = playback.finish();
  const { run, expectations } = evaluation;
  const noted = new Set(findings.map(({ subject }) => subject));
  const isNarrowed = !showsSubject("cluster");
  const isOfNote = (subject: string): boolean => isNarrowed || noted.has(subject);
  yield* summaryLines({ scenario, run, showsSubject, isOfNote }, style);
  if (findings.length > 0) yield* ["", ...findingLines(findings, style)];
  if (expectations.length === 0) return;
  yield* ["", ...expectationLines(expectations, traceFailures(scenario, expectations, locate), style)];
}
