/** The one value for everything that has the same JSON as `identity`. */
export function remembered<Value>(cache: Map<string, Value>, identity: unknown, make: () => Value): Value {
  const signature = JSON.stringify(identity);
  const value = cache.get(signature) ?? make();
  cache.set(signature, value);
  return value;
}
