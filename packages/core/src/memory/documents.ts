import type { Documents, DocumentTexts, DocumentWrite } from '../documents';
import type { Timeout } from '../timeout';

const SWEEP_EVERY_MS = 60_000;

export class MemoryDocuments implements Documents {
  private readonly stored = new Map<string, { readonly text: string; readonly expiresAt: number }>();
  private sweptAt = 0;

  constructor(private readonly now: () => number) {}

  read(space: string, names: readonly string[]): Promise<DocumentTexts> {
    return Promise.resolve({ texts: names.map((name) => this.textOf(space, name)), nowMs: this.now() });
  }

  write(
    space: string,
    writes: readonly DocumentWrite[],
    _timeout: Timeout,
    expected?: Pick<DocumentWrite, 'name' | 'text'>,
  ): Promise<boolean> {
    if (expected !== undefined && this.textOf(space, expected.name) !== expected.text)
      return Promise.resolve(false);
    const now = this.now();
    this.sweep(now);
    for (const { name, text, lifeMs = Infinity } of writes) {
      if (text === undefined) this.stored.delete(`${space} ${name}`);
      else this.stored.set(`${space} ${name}`, { text, expiresAt: now + lifeMs });
    }
    return Promise.resolve(true);
  }

  private textOf(space: string, name: string): string | undefined {
    const document = this.stored.get(`${space} ${name}`);
    return document !== undefined && document.expiresAt > this.now() ? document.text : undefined;
  }

  private sweep(now: number): void {
    if (Math.abs(now - this.sweptAt) < SWEEP_EVERY_MS) return;
    this.sweptAt = now;
    for (const [id, { expiresAt }] of this.stored) if (expiresAt <= now) this.stored.delete(id);
  }
}
