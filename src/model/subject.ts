/** `web` for `workloads.web`. */
export function subjectName(subject: string): string {
  return subject.slice(subject.indexOf(".") + 1);
}

export interface Subject {
  scope: string;
  id: string;
  /** `SCOPE.ID`, as in decisions and signals. */
  name: string;
}

export function subjectIn(scope: string, id: string): Subject {
  return { scope, id, name: `${scope}.${id}` };
}

/** `workloads.web` for `workloads.web.ready` and for `summary.workloads.web.podHours`. */
export function subjectOf(signal: string): string {
  const name = signal.replace(/^summary\.(observed\.(.*)\.[^.]+$)?/s, "$2");
  return name.includes(".") ? name.slice(0, name.lastIndexOf(".")) : "cluster";
}

/** The cluster's own figures have no id. */
export function partsOf(figure: string): { scope: string; id: string | null; field: string } {
  const [, scope = "cluster", id = null, field = ""] = /^summary\.(?:([^.]+)\.(.+)\.)?([^.]+)$/s.exec(figure) ?? [];
  return { scope, id, field };
}

/** `workloads` for `workloads.web`, and for its signals. */
export function scopeOf(name: string): string {
  return name.split(".", 1)[0] ?? "";
}

/** `ready` for `workloads.web.ready`. */
export function fieldOf(signal: string): string {
  return signal.slice(signal.lastIndexOf(".") + 1);
}
