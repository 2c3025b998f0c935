import type { DraftChart, DraftLine, DraftSection, LineStyle } from "../../../wording/charts.js";
import { areSameTracks, endedTrack } from "../../../wording/tracks.js";
import { interner } from "../packing.js";

export interface OverlaidRun {
  label: string;
  durationMs: number;
  sections: readonly DraftSection[];
}

/** One thing as each run has it, if it does. */
type Versions<Item> = (Item | undefined)[];

/** Brings together the items that have the same key in each run's list. */
function matchUp<Item>(
  lists: Versions<readonly Item[]>,
  keyOf: (item: Item) => string,
): { first: Item; versions: Versions<Item> }[] {
  const distinct = interner(keyOf);
  const byIndex = lists.map((list) => new Map(list?.map((item) => [distinct.indexOf(item), item])));
  return distinct.items.map((first, index) => ({ first, versions: byIndex.map((items) => items.get(index)) }));
}

/** A run whose line is zero is drawn beside one whose line is not. */
function isTelling(versions: Versions<DraftChart | DraftLine>): boolean {
  return versions.some((version) => version && !version.isDispensable);
}

function overlayLines(charts: Versions<DraftChart>, runs: readonly OverlaidRun[]): DraftLine[] {
  const endMs = Math.max(...runs.map(({ durationMs }) => durationMs));
  const lists = runs.map(({ durationMs }, run) =>
    charts[run]?.lines
      .filter(({ compared }) => compared)
      .map((line) => (durationMs < endMs ? { ...line, track: endedTrack(line.track, durationMs) } : line)),
  );
  const matched = matchUp(lists, ({ label }) => label).filter(({ versions }) => isTelling(versions));
  return matched.flatMap(({ first, versions }, index): DraftLine[] => {
    if (versions.every((line) => line && areSameTracks(line.track, first.track))) {
      const style = index === 0 ? "area" : "dashed";
      return [{ ...first, label: `${first.label}, the same in every run`, tone: "neutral", style }];
    }
    const styleOf = (run: number): LineStyle => (index < matched.length - 1 ? "dashed" : run === 0 ? "wide" : "line");
    return runs.flatMap(({ label }, run) => {
      const line = versions[run];
      return line ? [{ label: `${label}: ${line.label}`, tone: run, style: styleOf(run), track: line.track }] : [];
    });
  });
}

function overlayCharts(holders: Versions<{ charts: DraftChart[] }>, runs: readonly OverlaidRun[]): DraftChart[] {
  const lists = holders.map((holder) => holder?.charts);
  const matched = matchUp(lists, ({ title }) => title);
  return matched.map(({ first, versions }) => ({
    ...first,
    isDispensable: !isTelling(versions),
    lines: overlayLines(versions, runs),
  }));
}

/** One set of charts with a colour for each run. */
export function overlaySections(runs: readonly OverlaidRun[]): DraftSection[] {
  const lists = runs.map(({ sections }) => sections);
  return matchUp(lists, ({ title }) => title).map(({ first, versions }) => ({
    ...first,
    charts: overlayCharts(versions, runs),
    subjects: matchUp(
      versions.map((section) => section?.subjects),
      ({ subject }) => subject,
    ).map((subject) => ({ ...subject.first, charts: overlayCharts(subject.versions, runs) })),
  }));
}
