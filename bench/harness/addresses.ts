/** Distinct IPv4 addresses in scattered order. `join` makes flat strings, as a socket gives them. */
export function addresses(count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    // Multiplying by an odd number permutes the 32-bit integers.
    const bits = Math.imul(index + 1, 0x9e3779b1);
    return [bits >>> 24, (bits >>> 16) & 255, (bits >>> 8) & 255, bits & 255].join('.');
  });
}
