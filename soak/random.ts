import { createHash } from 'node:crypto';

/** Seeded numbers. Each `purpose` has its own sequence, so timing cannot change who draws which. */
export class Random {
  private draws = 0;

  constructor(
    private readonly seed: number,
    private readonly purpose: string,
  ) {}

  /** A whole number, both ends included. */
  between(least: number, most: number): number {
    const digest = createHash('sha256').update(`${this.seed} ${this.purpose} ${this.draws++}`).digest();
    return least + (digest.readUInt32BE() % (most - least + 1));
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
}
