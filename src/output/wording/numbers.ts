/** `1 pod`, `2 pods`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** At most `decimals` places, without trailing zeros. */
export function rounded(value: number, decimals = 2): string {
  return String(Number(value.toFixed(decimals)));
}

export function percent(fraction: number, decimals = 0): string {
  return `${rounded(fraction * 100, decimals)}%`;
}

const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi"];

/** `1.5Gi`. */
export function bytes(amount: number): string {
  const power = Math.min(BINARY_SUFFIXES.length - 1, Math.floor(Math.log2(Math.max(1, amount)) / 10));
  return `${rounded(amount / 1024 ** power)}${BINARY_SUFFIXES[power] ?? ""}`;
}

/** The first few items, and how many more there are. */
export function listed(items: readonly string[], most = 3, separator = ", "): string {
  const rest = items.length - most;
  return rest > 0 ? `${items.slice(0, most).join(separator)} and ${rest} more` : items.join(separator);
}
