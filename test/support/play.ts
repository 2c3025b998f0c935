import { trackValueAt } from "../../src/engine/track.js";
import type { Decision } from "../../src/model/decision.js";
import { parseDuration } from "../../src/model/duration.js";
import { ABSENT_NODE } from "../../src/model/signals.js";
import { simulate } from "../../src/simulation/simulate.js";
import { scenarioFrom } from "./scenario.js";

/** Runs a scenario with everything recorded. Times are seconds, or durations such as "10m". */
export async function play(input, { traced = false, files = {} } = {}) {
  const scenario = await scenarioFrom(input, { files });
  const decisions: Decision[] = [];
  const run = simulate(scenario, {
    records: () => true,
    traces: () => traced,
    onDecision: (decision) => decisions.push(decision),
  });
  const trackOf = (signal: string) => {
    const track = run.signals.get(signal);
    if (track) return track;
    const field = /^nodes\..+\.(\w+)$/.exec(signal)?.[1];
    if (field === undefined || !(field in ABSENT_NODE)) throw new Error(`there is no signal ${signal}`);
    return { timesMs: [0], values: [ABSENT_NODE[field]] };
  };
  return {
    ...run,
    scenario,
    decisions,
    /** A signal's value at a time. */
    at: (time: number | string, signal: string) =>
      trackValueAt(trackOf(signal), typeof time === "number" ? time * 1000 : parseDuration(time)!),
    /** A signal's change points as [seconds, value]. */
    changes: (signal: string) => {
      const { timesMs, values } = trackOf(signal);
      return timesMs.map((timeMs, index) => [timeMs / 1000, values[index]]);
    },
    /** The decisions that give a reason. */
    decided: (reason: string) => decisions.filter((decision) => decision.reason === reason),
  };
}
