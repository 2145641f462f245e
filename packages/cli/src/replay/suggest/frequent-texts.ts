const MOST_TEXTS = 24;
const LONGEST_TEXT = 160;

/** The commonest of any number of texts, in little memory (Misra-Gries). */
export class FrequentTexts {
  private readonly credits = new Map<string, number>();

  add(whole: string): void {
    // Joining makes a copy, where a slice would keep the whole text alive.
    const text = whole.length > LONGEST_TEXT ? [whole.slice(0, LONGEST_TEXT), '...'].join('') : whole;
    if (!this.credits.has(text) && this.credits.size >= MOST_TEXTS) {
      for (const [other, credit] of this.credits) {
        if (credit > 1) this.credits.set(other, credit - 1);
        else this.credits.delete(other);
      }
      if (this.credits.size >= MOST_TEXTS) return;
    }
    this.credits.set(text, (this.credits.get(text) ?? 0) + 1);
  }

  top(most: number): string[] {
    return [...this.credits]
      .sort((a, b) => b[1] - a[1])
      .slice(0, most)
      .map(([text]) => text);
  }
}
