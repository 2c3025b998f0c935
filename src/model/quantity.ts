const DECIMAL_EXPONENTS = new Map(
  Object.entries({ n: -9, u: -6, m: -3, "": 0, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 }),
);
const BINARY_SUFFIXES = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:[eE]([+-]?\d+)|([KMGTPE]i|[numkMGTPE]?))$/;

/**
 * A Kubernetes quantity (`500m`, `1.5Gi`, `2e3`) times 10^`shift`; null for anything else.
 * The shift is made on the digits, so `1.1` with a shift of 3 is exactly 1100.
 */
export function parseQuantity(quantity: string | number, shift = 0): number | null {
  const [, digits, exponent, suffix = ""] = QUANTITY.exec(String(quantity)) ?? [];
  if (digits === undefined) return null;
  const power = Number(exponent ?? DECIMAL_EXPONENTS.get(suffix) ?? 0) + shift;
  const value = Number(`${digits}e${power}`) * 1024 ** (BINARY_SUFFIXES.indexOf(suffix) + 1);
  return Number.isFinite(value) ? value + 0 : null;
}
