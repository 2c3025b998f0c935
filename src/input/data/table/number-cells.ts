/** The value if the decimal separator is a point, and if it is a comma; undefined where that gives no number. */
export interface NumberCell {
  point: number | undefined;
  comma: number | undefined;
  /** What follows the number, less any prefix that went into the value: `B` for `2 GiB`. */
  unit: string;
  /** Anything followed the number. */
  suffixed: boolean;
}

const GAP = /^(?:|null|nan|none|nil|undefined|n\/a|#n\/a|na|no data|-|–|—|[+-]?inf(?:inity)?|\\N)$/i;
/** Only a no-break space, which Windows-1252 spells as one byte, can stand between groups of digits or before a unit. */
const UNDECODED_SPACE = /(?<=\d)\uFFFD(?=\d{3}(?!\d)|[%A-Za-rt-z])/g;
const WHOLE = /^-?\d{1,20}$/;
/** Three digits after the point could be a group of thousands. */
const PLAIN_DECIMAL = /^-?\d{1,20}\.(?:\d\d?|\d{4,})$/;
const PARTS = /^([+-]?)([$€£]?)([\d.,](?:[\d.,'’]|\s(?=\d{3}))*(?:e[+-]?\d+)?)\s*([\p{L}%°$€£/][\p{L}%/. ]*)?$/iu;
const WITH_POINT = /^(?:\d+|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|(?=\.\d))(?:\.\d*)?(?:e[+-]?\d+)?$/i;
const WITH_COMMA = /^(?:\d+|[1-9]\d{0,2}(?:[.'’\s]\d{3})+|(?=,\d))(?:,\d+)?(?:e[+-]?\d+)?$/i;

// prettier-ignore
const PREFIXES = new Map(Object.entries({
  n: 1e-9, u: 1e-6, µ: 1e-6, m: 1e-3, k: 1e3, K: 1e3, M: 1e6, G: 1e9, T: 1e12, P: 1e15,
  Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40, Pi: 2 ** 50, Mil: 1e6, Bil: 1e9, Tri: 1e12,
}));
// prettier-ignore
const SECONDS = new Map(Object.entries({
  sec: 1, secs: 1, second: 1, seconds: 1, min: 60, mins: 60, minute: 60, minutes: 60,
  h: 3600, hour: 3600, hours: 3600, d: 86_400, day: 86_400, days: 86_400,
}));
/** A prefix counts only before a unit that we know, or else `messages` would be thousandths of `essages`. */
const PREFIXED =
  /^(Mil|Bil|Tri|[KMGTP]i|[nuµmkKMGTP])( .*|s|[Bb](?:\/s|ps)?|cores?|(?:req|ops|io|c|p|rd|wr|msg)\/[sm]|)$/;

export function isGap(text: string): boolean {
  return text.length <= 9 && GAP.test(text);
}

/** A number as exports and spreadsheets write it, with any grouping and unit; null for anything else. */
export function parseNumberCell(text: string): NumberCell | null {
  if (WHOLE.test(text)) {
    return { point: Number(text), comma: Number(text), unit: "", suffixed: false };
  }
  if (PLAIN_DECIMAL.test(text)) return { point: Number(text), comma: undefined, unit: "", suffixed: false };
  const parts = PARTS.exec(text.replace("−", "-").replace(UNDECODED_SPACE, " "));
  if (!parts) return null;
  const [, sign, currency = "", digits = "", suffix = ""] = parts;
  const { factor, unit } = readSuffix(suffix);
  const valueOf = (plain: string): number | undefined => {
    const value = Number(`${sign}${plain}`) * factor;
    return Number.isFinite(value) ? value : undefined;
  };
  const point = WITH_POINT.test(digits) ? valueOf(digits.replace(/[,'’\s]/g, "")) : undefined;
  const comma = WITH_COMMA.test(digits) ? valueOf(digits.replace(/[.'’\s]/g, "").replace(",", ".")) : undefined;
  if (point === undefined && comma === undefined) return null;
  return { point, comma, unit: currency + unit, suffixed: suffix !== "" };
}

function readSuffix(suffix: string): { factor: number; unit: string } {
  const seconds = SECONDS.get(suffix);
  if (seconds !== undefined) return { factor: seconds, unit: "s" };
  const [, prefix = "", unit = suffix] = PREFIXED.exec(suffix) ?? [];
  return { factor: PREFIXES.get(prefix) ?? 1, unit: unit.trim().replace(/^core$/, "cores") };
}
