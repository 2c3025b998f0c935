export function guardOverlays(..._parts: unknown[]): void {}
