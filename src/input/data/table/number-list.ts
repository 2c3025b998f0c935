/** A Float64Array that grows. */
export class NumberList {
  length = 0;
  private values = new Float64Array(16);

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new Float64Array(Math.ceil(this.length * 1.5));
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }

  copy(): NumberList {
    return Object.assign(new NumberList(), { length: this.length, values: this.values.slice() });
  }

  toArray(): Float64Array {
    return this.values.slice(0, this.length);
  }
}

/** The indexes of `values` from the least value to the greatest. Equal ones keep their order. */
export function ascendingOrder(values: Float64Array): Uint32Array {
  const order = new Uint32Array(values.length).map((_, index) => index);
  if (values.every((value, index) => index === 0 || value >= (values[index - 1] ?? 0))) return order;
  return order.sort((a, b) => (values[a] ?? 0) - (values[b] ?? 0) || a - b);
}

export function pick(values: Float64Array, indexes: Uint32Array): Float64Array {
  return new Float64Array(indexes.length).map((_, at) => values[indexes[at] ?? 0] ?? NaN);
}
