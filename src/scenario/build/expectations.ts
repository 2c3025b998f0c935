import { canGoUnmet, isDemand } from "../../model/demand-bounds.js";
import { listed } from "../../model/names.js";
import { fieldOf, scopeOf, subjectName, subjectOf } from "../../model/subject.js";
import { formatDuration } from "../../model/duration.js";
import type { Place } from "../../input/place.js";
import type { SignalDeclaration } from "../../model/signals.js";
import type { Check, Expectation, ExpectationTime, Matcher, Observation } from "../../model/expectations.js";
import type { Scenario } from "../../model/scenario.js";
import { expectation, isSignalKey, observation, type ExpectationInput } from "../schema/expectations.js";
import { entriesAt } from "../../input/tree/tree.js";
import { entriesOf, given, refuseKeys, type Context, type Entry } from "../../input/build/context.js";
import { buildMatcher } from "./matchers.js";
import { signalLookup, type SignalLookup } from "./signal-lookup.js";

function buildTime(
  { input, place }: Entry<ExpectationInput>,
  { durationMs, measureFromMs }: Scenario,
): ExpectationTime {
  for (const key of (["at", "by", "from", "to"] as const).filter((each) => (input[each] ?? 0) > durationMs)) {
    place.at(key).error(`is outside the run, which ends at ${formatDuration(durationMs)}. Move it, or raise duration.`);
  }
  const { at, by, from, to } = input;
  if (at !== undefined) {
    refuseKeys(given(input, "by", "from", "to", "except"), place, "cannot be given beside at, which is one instant.");
    return { kind: "at", atMs: at };
  }
  if (by !== undefined)
    refuseKeys(given(input, "to", "except"), place, "cannot be given beside by, which needs one instant.");
  const toMs = by ?? to ?? durationMs;
  const fromMs = from ?? (by === undefined && to === undefined ? measureFromMs : 0);
  if (from !== undefined && from > toMs && from <= durationMs) place.at("from").error("is after the end of this span.");
  return { kind: by === undefined ? "throughout" : "by", fromMs, toMs };
}

function buildChecks(written: string, place: Place, lookUp: SignalLookup): Check[] {
  const matchers = new Map<SignalDeclaration, Matcher>();
  return lookUp(written, place).map(([signal, declaration]) => {
    const wanted = matchers.get(declaration) ?? buildMatcher(place, declaration);
    matchers.set(declaration, wanted);
    return { signal, wanted, ...(written.includes("*") && { glob: written }) };
  });
}

/** Such an expectation cannot fail, and would pass for a guarantee. */
function warnOfUnboundedDemand(checks: readonly Check[], scenario: Scenario, place: Place): void {
  const unbounded = checks.flatMap(({ signal }) => {
    if (!/unmet/i.test(fieldOf(signal))) return [];
    const [scope, id] = [scopeOf(subjectOf(signal)), subjectName(subjectOf(signal))];
    const demands = scenario.metrics.filter(
      (metric) => isDemand(metric) && (scope === "metrics" ? metric.id : metric.workload) === id,
    );
    return demands.length > 0 && !demands.some((metric) => canGoUnmet(metric, scenario)) ? id : [];
  });
  if (unbounded.length === 0) return;
  place.warn(
    `nothing bounds what one pod of ${listed([...new Set(unbounded)])} can serve, so demand goes unmet only while none is ready. Give the pods a cpu limit, or the metric a capacity.`,
    "expectations on demand that nothing bounds",
  );
}

function buildExpectation(entry: Entry<ExpectationInput>, scenario: Scenario, lookUp: SignalLookup): Expectation {
  const { input, place } = entry;
  const signals = entriesAt(place.tree).flatMap(([key]) => (isSignalKey(key) ? key : []));
  if (signals.length === 0) place.error("names no signal. Add one, such as cluster.pendingPods: 0.");
  const times = given(input, "at", "by", "from", "to", "except");
  if (times.length > 0 && signals.some((name) => name.startsWith("summary."))) {
    place.warn(`a summary figure is for the whole run, and takes no notice of ${times.join(" or ")}.`);
  }
  const { longest = Infinity, total = Infinity } = input.except ?? {};
  if (input.except && Math.min(longest, total) === Infinity)
    place.at("except").error("would allow anything. Give longest or total.");
  const checks = signals.flatMap((name) => buildChecks(name, place.at(name), lookUp));
  warnOfUnboundedDemand(checks, scenario, place);
  return {
    path: place.path,
    name: input.name ?? null,
    when: buildTime(entry, scenario),
    checks,
    except: input.except ? { longestMs: longest, totalMs: total } : null,
  };
}

export function buildExpectations({ root }: Context, scenario: Scenario): Expectation[] {
  const lookUp = signalLookup(scenario, root);
  return entriesOf(root.at("expect"), expectation).map((entry) => buildExpectation(entry, scenario, lookUp));
}

export function buildObserved(context: Context, scenario: Scenario): Observation[] {
  const lookUp = signalLookup(scenario, context.root);
  const seen = new Map<string, string>();
  return entriesOf(context.root.at("observed"), observation).map(({ input: { signal, series, within }, place }) => {
    if (signal.includes("*")) place.at("signal").error("a series is held against one signal. Write it without *.");
    const unit = signal.startsWith("summary.") ? "summary" : lookUp(signal, place.at("signal"))[0]?.[1].unit;
    if (unit === "text" || unit === "boolean" || unit === "summary") {
      place.at("signal").error(`${signal} is not a number over time, so no series can be held against it.`);
    }
    if (seen.has(signal)) place.at("signal").error(`${seen.get(signal)} already observes this signal. Keep one.`);
    seen.set(signal, place.path);
    return {
      path: place.path,
      signal,
      series: context.series(series, place.at("series")),
      within: within ? { abs: within.abs ?? 0, rel: within.rel ?? 0, lagMs: within.lag ?? 0 } : null,
    };
  });
}
