/** Compares the `total_count` on GitHub's pages with the records that they hold. */
export class PageTally {
  /** By run, for listings that one page did not hold whole. */
  private readonly missing = new Map<string, number>();
  private records = 0;
  private run: unknown;

  noteRecord(record: Record<string, unknown>): void {
    this.records++;
    this.run = record.run_id;
  }

  /** Call after the page's records. */
  notePage({ total_count: total }: Record<string, unknown>): void {
    if (typeof total === "number" && this.records > 0) {
      const key = `${String(this.run)} ${total}`;
      if (this.records < total || this.missing.has(key))
        this.missing.set(key, (this.missing.get(key) ?? total) - this.records);
    }
    this.records = 0;
  }

  get missingRecords(): number {
    return [...this.missing.values()].reduce((sum, count) => sum + Math.max(0, count), 0);
  }
}
