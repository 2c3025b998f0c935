/** A count for each dense id; ids never seen count 0. */
export class Counts {
  /** How many ids count above 0. */
  occupied = 0;
  private values = new Int32Array(4);

  get(id: number): number {
    return id < this.values.length ? this.values[id]! : 0;
  }

  add(id: number, change: number): void {
    if (id >= this.values.length) {
      const larger = new Int32Array(Math.ceil(1.5 * (id + 1)));
      larger.set(this.values);
      this.values = larger;
    }
    const before = this.values[id]!;
    this.values[id] = before + change;
    if (before === 0) this.occupied++;
    else if (before + change === 0) this.occupied--;
  }

  /** The smallest count above 0. */
  smallestOccupied(): number {
    let smallest = Infinity;
    for (let id = 0; id < this.values.length; id++) {
      const value = this.values[id]!;
      if (value > 0 && value < smallest) smallest = value;
    }
    return smallest;
  }
}
