import * as z from "zod";
import { isRecord } from "../../engine/collections.js";
import { series } from "../../input/schema/series.js";
import { checkedBy, list, object, optional, required } from "../../input/schema/structures.js";
import { amount, duration, name, once, quantity, text, type Parsed } from "../../input/schema/values.js";

/** Its values are read later, by the unit of the signal. */
export const matcher = once(() =>
  object({
    min: optional(z.unknown(), "The least value, inclusive. Quantities and durations are allowed."),
    max: optional(z.unknown(), "The greatest value, inclusive."),
    oneOf: optional(list(z.unknown()).min(1, "needs at least one value."), "Any of these values."),
    not: optional(z.unknown(), "Anything but this."),
  }),
);

const timingFields = once(() => ({
  name: optional(text(), "Labels it in results."),
  at: optional(duration(), "It must hold at this instant."),
  by: optional(duration(), "All of it must hold at one instant up to this time."),
  from: optional(duration(), "It must hold from this time on."),
  to: optional(duration(), "It must hold up to this time."),
  except: optional(
    object({
      longest: optional(duration(), "The longest single lapse."),
      total: optional(duration(), "All lapses together."),
    }),
    "Allows lapses.",
  ),
}));

const timing = once(() => object(timingFields()));

/** Any key with a dot names a signal. */
export function isSignalKey(key: string): boolean {
  return key.includes(".");
}

export const expectation = once(() =>
  checkedBy(
    () => z.object(timingFields()).catchall(z.union([text(), z.null(), matcher()]).describe("A signal's value.")),
    (value, parse) => {
      const rest = isRecord(value) && Object.entries(value).filter(([key]) => !isSignalKey(key));
      return parse(timing(), rest ? Object.fromEntries(rest) : value);
    },
  ),
);

export const observation = once(() =>
  object({
    signal: required(name(), "The signal that was measured."),
    series: required(series(), "What the real cluster did."),
    within: optional(
      object({
        abs: optional(quantity(), "The distance allowed."),
        rel: optional(amount(), "The distance allowed, as a fraction of the observed value."),
        lag: optional(duration(), "How much earlier or later the run may be."),
      }),
      "The run fails outside this.",
    ),
  }),
);

export type ExpectationInput = Parsed<typeof expectation>;
