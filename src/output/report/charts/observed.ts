import { observedTrack } from "../../../analysis/expectations/observed.js";
import { subjectOf } from "../../../model/subject.js";
import { signalFinder } from "../../../scenario/scopes.js";
import { signalTrack, type ChartSource, type DraftChart, type DraftSection } from "../../../wording/charts.js";

export function observedSection(source: ChartSource): DraftSection {
  const { scenario } = source;
  const findSignal = signalFinder(scenario);
  const subjects = scenario.observed.map((observation) => {
    const { signal } = observation;
    const subject = `observed.${signal}`;
    // With a lag allowed, the track would run on past the end.
    const observed = observedTrack({ ...observation, within: null }, scenario);
    const chart: DraftChart = {
      title: "Simulated against observed",
      unit: findSignal(signal)?.unit ?? "number",
      about: [subject, subjectOf(signal)],
      lines: [
        { label: "observed", tone: "neutral", style: "area", track: observed, compared: true },
        { label: "simulated", tone: "demand", style: "line", track: signalTrack(source, signal), compared: true },
      ],
    };
    return { subject, label: signal, charts: [chart] };
  });
  return { title: "Against the real cluster", noun: "signal", charts: [], subjects };
}
