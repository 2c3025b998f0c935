export function manifestEntries(_written: unknown): { pattern: string | null }[] { return []; }
