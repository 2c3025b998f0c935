import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** Each call gives the next number in [0, 1). */
export type RandomStream = () => number;

/** Murmur3's finaliser: every input bit reaches every output bit. It keeps to signed 32 bits, which need no allocation. */
function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** A 32-bit key for one named source of randomness under one seed. */
export function randomKey(seed: number, name: string): number {
  let key = 0x9e3779b9;
  for (const character of `${seed}:${name}`) key = scramble(key + (character.codePointAt(0) ?? 0));
  return key >>> 0;
}

/** A number in (0, 1) that depends only on the key and the index, so it can be read in any order. */
export function hashedUniform(key: number, index: number): number {
  const bits = scramble(scramble((key + Math.imul(index, 0x9e3779b9)) | 0) ^ key);
  return ((bits >>> 0) + 0.5) / 2 ** 32;
}

/** Streams with different names are independent, so drawing from one never moves another. */
export function randomStream(seed: number, name: string): RandomStream {
  const generator = xoroshiro128plus(randomKey(seed, name) | 0);
  // The first outputs of this generator still resemble its seed.
  for (let draw = 0; draw < 8; draw++) generator.next();
  return () => uniformFloat64(generator);
}

/** Box and Muller's transform of two uniform numbers in [0, 1) into a standard normal one. */
export function standardNormal(first: number, second: number): number {
  return Math.sqrt(-2 * Math.log(1 - first)) * Math.cos(2 * Math.PI * second);
}
