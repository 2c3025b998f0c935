import type { Place } from "../../../input/place.js";
import { type Labels, labelValue } from "../../../model/labels.js";
import { nearestName } from "../../../model/names.js";
import { plainNumber } from "../../../model/numbers.js";

/** Who turns a bad object down. Each ends a sentence. */
export const REFUSED = "so KEDA refuses the object.";
export const NEVER_READY = "so KEDA accepts the object but never scales with it.";

/** A trigger's `metadata`, which remembers the keys that were asked for. */
export class Metadata {
  private readonly asked = new Set<string>();

  constructor(
    private readonly values: Labels,
    readonly place: Place,
  ) {}

  /** KEDA takes an empty value for none. */
  text(key: string): string | undefined {
    this.asked.add(key);
    return labelValue(this.values, key) || undefined;
  }

  list(key: string): string[] {
    return (this.text(key) ?? "").split(",").flatMap((item) => item.trim() || []);
  }

  flag(key: string, fallback = false): boolean {
    const written = this.text(key);
    if (written === undefined || /^(1|t|true|0|f|false)$/i.test(written))
      return written ? /^[1t]/i.test(written) : fallback;
    this.neverReady(key, `"${written}" is not a boolean`, "Write true or false.");
    return fallback;
  }

  number(key: string, isWhole: boolean): number | undefined {
    const written = this.text(key);
    const value = plainNumber(written);
    if (written === undefined) return undefined;
    if (Number.isFinite(value) && (!isWhole || /^[+-]?\d+$/.test(written))) return value;
    this.neverReady(key, `"${written}" is not a ${isWhole ? "whole" : "plain"} number`, "Write one such as 10.");
    return 1;
  }

  neverReady(key: string, cause: string, fix: string): void {
    this.place.at(key).error(`${cause}, ${NEVER_READY} ${fix}`);
  }

  /** KEDA skips unknown keys in silence, and so a misspelt one leaves the default in force. */
  warnOfNearMisses(): void {
    const unset = [...this.asked].filter((key) => labelValue(this.values, key) === undefined);
    for (const key of Object.keys(this.values).filter((each) => !this.asked.has(each))) {
      // Short names such as `host` and `topic` are near many things.
      const meant = key.length > 6 && !/(Name|FromEnv)$/.test(key) ? nearestName(key, unset) : null;
      if (meant)
        this.place.at(key).warn(`KEDA does not read this key. Did you mean "${meant}"?`, "unread trigger keys");
    }
  }
}
