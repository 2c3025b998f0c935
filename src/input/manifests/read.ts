export async function readManifests(..._parts: unknown[]): Promise<never[]> { return []; }
