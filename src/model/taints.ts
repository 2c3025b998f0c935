export type TaintEffect = "NoSchedule" | "PreferNoSchedule" | "NoExecute";

export interface Taint {
  key: string;
  value: string;
  effect: TaintEffect;
}

export interface Toleration {
  /** Empty for every key. */
  key: string;
  operator: "Equal" | "Exists";
  value: string;
  /** Null for every effect. */
  effect: TaintEffect | null;
  /** `tolerationSeconds`; null is for ever. */
  forMs: number | null;
}

export function tolerationMatches({ key, operator, value, effect }: Toleration, taint: Taint): boolean {
  if (effect !== null && effect !== taint.effect) return false;
  return (key === "" || key === taint.key) && (operator === "Exists" || value === taint.value);
}

export function tolerates(tolerations: readonly Toleration[], taint: Taint): boolean {
  return tolerations.some((toleration) => tolerationMatches(toleration, taint));
}
