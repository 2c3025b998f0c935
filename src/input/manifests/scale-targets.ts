import { suggestion } from "../../model/names.js";
import type { ImportedWorkload } from "./imported.js";

/** The workloads that an autoscaler in the manifests may name: those beside it, and those that only the scenario lists. */
export class ScaleTargets {
  private readonly byReference: ReadonlyMap<string, string>;
  private readonly importedIds: ReadonlySet<string>;

  constructor(
    workloads: readonly ImportedWorkload[],
    private readonly writtenIds: ReadonlySet<string>,
  ) {
    this.byReference = new Map(workloads.map(({ reference, id }) => [reference, id]));
    this.importedIds = new Set(this.byReference.values());
  }

  /** The workload's id; null if there is none of that kind and name. */
  find(kind: string, id: string): string | null {
    return this.byReference.get(`${kind} ${id}`) ?? (this.writtenIds.has(id) && !this.isImported(id) ? id : null);
  }

  /** Whether a workload of the manifests has this id, whatever its kind. */
  isImported(id: string): boolean {
    return this.importedIds.has(id);
  }

  fixForMissing(id: string): string {
    if (this.isImported(id)) return "Check its kind.";
    return this.importedIds.size === 0 ? "Add it to manifests." : suggestion(id, this.importedIds);
  }
}
