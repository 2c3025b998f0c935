import { ALL_INPUTS } from "../../controllers/inputs.js";
import { checkTotal } from "../../input/build/context.js";
import type { Place } from "../../input/place.js";
import { LIMITS } from "../../model/limits.js";
import type { Scenario } from "../../model/scenario.js";

export function checkTickLimit(scenario: Scenario, root: Place): void {
  const periods = ALL_INPUTS.flatMap((input) => input.periods(scenario));
  // Passes that fall together are one tick, so a period that is a multiple of another adds none.
  const distinct = periods.filter(({ ms }, index) =>
    periods.every((other, otherIndex) => ms % other.ms !== 0 || (ms === other.ms && index <= otherIndex)),
  );
  const shares = distinct.map(({ ms, keys }) => ({
    amount: Math.floor(scenario.durationMs / ms) + 1,
    place: root.at(...keys),
  }));
  checkTotal(shares, LIMITS.ticks, "ticks", "Lengthen this period, or shorten the duration.");
}
