// limit × window can pass 2^53, where doubles start to round.

/** `floor((a × b + add) / divisor)`, exact whenever the result is below 2^53. */
export function mulDiv(a: number, b: number, add: number, divisor: number): number {
  const sum = a * b + add;
  if (sum <= Number.MAX_SAFE_INTEGER) return Math.floor(sum / divisor);
  return Number((BigInt(a) * BigInt(b) + BigInt(add)) / BigInt(divisor));
}

/** `(a × b) mod divisor`. */
export function mulMod(a: number, b: number, divisor: number): number {
  const product = a * b;
  if (product <= Number.MAX_SAFE_INTEGER) return product - Math.floor(product / divisor) * divisor;
  return Number((BigInt(a) * BigInt(b)) % BigInt(divisor));
}

/** The start of the step of the epoch's grid in which `time` lies. */
export function gridStart(time: number, stepMs: number): number {
  return Math.floor(time / stepMs) * stepMs;
}
