import type { Host } from "../../state/placement/host.js";

/** The feasible nodes for one pod and their running totals. One sheet serves every pod, so scoring allocates nothing. */
export class ScoreSheet {
  readonly hosts: Host[] = [];
  /** The range of the last `measure`. */
  min = 0;
  max = 0;
  private totals = new Int32Array(0);
  private raw = new Float64Array(0);

  /** Call once `hosts` is filled. */
  clearTotals(): void {
    const { length } = this.hosts;
    if (length > this.totals.length) {
      this.totals = new Int32Array(2 * length);
      this.raw = new Float64Array(2 * length);
    }
    this.totals.fill(0, 0, length);
  }

  add(index: number, score: number): void {
    this.totals[index] = (this.totals[index] ?? 0) + score;
  }

  /** Takes a raw figure for each node, to be normalised against their range. NaN leaves a node out. */
  measure(figure: (host: Host) => number): void {
    let min = Infinity;
    let max = -Infinity;
    let index = 0;
    for (const host of this.hosts) {
      const raw = figure(host);
      this.raw[index++] = raw;
      if (raw < min) min = raw;
      if (raw > max) max = raw;
    }
    this.min = min;
    this.max = max;
  }

  addEach(score: (raw: number) => number): void {
    for (let index = 0; index < this.hosts.length; index++) {
      const raw = this.raw[index] ?? NaN;
      if (!Number.isNaN(raw)) this.add(index, score(raw));
    }
  }

  /** The nodes with the highest total. */
  best(): Host[] {
    let highest = -Infinity;
    const best: Host[] = [];
    this.hosts.forEach((host, index) => {
      const total = this.totals[index] ?? 0;
      if (total < highest) return;
      if (total > highest) best.length = 0;
      highest = total;
      best.push(host);
    });
    return best;
  }
}
