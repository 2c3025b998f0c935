/** `cpu` is in millicores; everything else is in whole units (memory in bytes), rounded up. */
export type Resources = Readonly<Record<string, number>>;

export function amountOf(resources: Resources, name: string): number {
  return Object.hasOwn(resources, name) ? (resources[name] ?? 0) : 0;
}

/** As people write it: cpu in cores. */
export function inUnits(name: string, amount: number): number {
  return name === "cpu" ? amount / 1000 : amount;
}
