import type * as z from "zod";
import { suggestion } from "../../model/names.js";
import type { RuleSet } from "../../model/scenario.js";
import type { Series } from "../../model/series.js";
import type { PriceList } from "../catalogue/prices.js";
import type { JobFile } from "../data/job-file.js";
import type { Points } from "../data/series/points.js";
import type { Imported } from "../manifests/imported.js";
import { describePosition, type Place } from "../place.js";
import type { SeriesInput } from "../schema/series.js";
import { idOf } from "../tree/layout.js";

/** What every part of a scenario is built with. */
export interface Context {
  root: Place;
  imported: Imported;
  rules: RuleSet;
  timeline: Timeline;
  prices: PriceList;
  series(input: SeriesInput, place: Place): Series;
  /** The ids in a top-level list, those of entries with errors included. */
  ids(listKey: string): ReadonlySet<string>;
}

/** For the parts that are built once the nodes are known. */
export interface ClusterContext extends Context {
  /** The nodes that exist at 0s. */
  nodeNames(): ReadonlySet<string>;
}

export interface Entry<Input> {
  /** Its id, or else its index. */
  id: string;
  input: Input;
  place: Place;
}

/** The entries of a top-level list that fit their schema. A repeated id is an error. */
export function entriesOf<Input>(list: Place, schema: () => z.ZodType<Input>): Entry<Input>[] {
  const seen = new Map<string, Place>();
  return list.items().flatMap((place) => {
    const input = place.parse(schema());
    const first = place.tree && idOf(list.key, place.tree) !== undefined ? seen.get(place.key) : undefined;
    if (first) place.error(`this id is already used at ${describePosition(first.position)}. Rename or remove one.`);
    else seen.set(place.key, place);
    return input === undefined || first ? [] : [{ id: place.key, input, place }];
  });
}

/** Whether the thing that `place` names exists; an error if it does not. */
export function refersTo(noun: string, name: string, known: ReadonlySet<string>, place: Place): boolean {
  if (!known.has(name)) place.error(`there is no ${noun} "${name}". ${suggestion(name, known)}`);
  return known.has(name);
}

/** The keys among `keys` that the input gives. */
export function given<Input extends object>(input: Input, ...keys: (keyof Input & string)[]): string[] {
  return keys.filter((key) => input[key] !== undefined);
}

export function refuseKeys(keys: readonly string[], place: Place, why: string): void {
  for (const key of keys) place.at(key).error(why);
}

/** The one clock that all files share. `originMs` is the file's own time at the run's 0s. */
export interface Timeline {
  startEpochMs: number;
  /** NaN when an error leaves it unknown, so that no check against it adds another. */
  durationMs: number;
  /** By the path of the series or the `jobs` entry. */
  samples: ReadonlyMap<string, Points & { originMs: number }>;
  jobFiles: ReadonlyMap<string, { jobs: JobFile; originMs: number }>;
}

export interface Share {
  amount: number;
  place: Place;
}

/** Blames the largest share. */
export function checkTotal(shares: readonly Share[], limit: number, things: string, fix: string): void {
  const total = shares.reduce((sum, { amount }) => sum + amount, 0);
  if (!(total > limit)) return;
  const largest = shares.reduce((most, share) => (share.amount > most.amount ? share : most));
  largest.place.error(`there would be ${Math.round(total)} ${things}, above the limit of ${limit}. ${fix}`);
}
