export type Labels = Readonly<Record<string, string>>;

export const HOSTNAME_LABEL = "kubernetes.io/hostname";
export const ARCH_LABEL = "kubernetes.io/arch";
export const OS_LABEL = "kubernetes.io/os";
export const ZONE_LABEL = "topology.kubernetes.io/zone";
export const INSTANCE_TYPE_LABEL = "node.kubernetes.io/instance-type";

/** `Gt` and `Lt` occur only in node affinity. */
export interface Requirement {
  key: string;
  operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
  values: readonly string[];
}

/** All requirements must hold, so an empty selector matches everything. `matchLabels` become `In` requirements. */
export type Selector = readonly Requirement[];

/** Users choose label names, so `constructor` must not find what every object inherits. */
export function labelValue(labels: Labels, key: string): string | undefined {
  return Object.hasOwn(labels, key) ? labels[key] : undefined;
}

export function selectorOf(labels: Labels): Selector {
  return Object.entries(labels).map(([key, value]) => ({ key, operator: "In", values: [value] }));
}

function asInteger(text: string | undefined): number {
  return text !== undefined && /^[+-]?\d+$/.test(text) ? Number(text) : NaN;
}

function meets({ key, operator, values }: Requirement, labels: Labels): boolean {
  const value = labelValue(labels, key);
  switch (operator) {
    case "In":
      return value !== undefined && values.includes(value);
    case "NotIn":
      return value === undefined || !values.includes(value);
    case "Exists":
      return value !== undefined;
    case "DoesNotExist":
      return value === undefined;
    case "Gt":
      return asInteger(value) > asInteger(values[0]);
    case "Lt":
      return asInteger(value) < asInteger(values[0]);
  }
}

/** An absent selector matches nothing. */
export function selects(selector: Selector | null, labels: Labels): boolean {
  return selector !== null && selector.every((requirement) => meets(requirement, labels));
}
