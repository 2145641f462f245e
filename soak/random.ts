import { createHash } from 'node:crypto';

/** Seeded numbers. Each `purpose` has its own sequence, so timing cannot change who draws which. */
export class Random {
  private state: number;

  constructor(seed: number, purpose: string) {
    this.state = createHash('sha256').update(`${seed} ${purpose}`).digest().readInt32BE();
  }

  /** A whole number, both ends included. */
  between(least: number, most: number): number {
    return (
      least + Math.floor(((this.next() * 2 ** 21 + (this.next() >>> 11)) / 2 ** 53) * (most - least + 1))
    );
  }

  text(bytes: number, encoding: BufferEncoding): string {
    return Buffer.from(Array.from({ length: bytes }, () => this.next() & 255)).toString(encoding);
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)]!;
  }

  /** Endless rounds, each with every choice once. */
  *rounds<T>(choices: readonly T[]): Generator<T, never> {
    for (;;) {
      const left = [...choices];
      while (left.length > 0) yield left.splice(this.between(0, left.length - 1), 1)[0]!;
    }
  }

  /** A counter through MurmurHash3's finalizer. A hash for each draw would take much of a simulation's time. */
  private next(): number {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  }
}
