import { RateLimiterError, type StoreContract, toError } from 'rate-limiter-core';
import type { Policy } from 'rate-limiter-core/kernel';
import { platform } from 'rate-limiter-core/platform';
import { parseRules } from '../read';
import { RulesArchive } from './archive';
import { HEAD, titleOf } from './format';

const COPY_AGAIN_MS = 5000;

function isOutage(error: unknown): boolean {
  return !(error instanceof RateLimiterError) || error.code === 'STORE_UNAVAILABLE';
}

/** What a process knows of the rules under one name. */
export class Replica {
  readonly archive: RulesArchive;
  /** The last good version. */
  policy: Policy | undefined;
  /** Why `policy` may not be the store's newest. It stays the same object while its cause lasts. */
  fault: RateLimiterError | undefined;
  private readonly regions: readonly RulesArchive[];
  /** The regions that may lack this one's newest version, and when to try each. */
  private readonly copyAtMs = new Map<RulesArchive, number>();
  private readonly copying = new Set<RulesArchive>();
  private policyId: string | undefined;
  /** The head that was last judged, so that a bad version is read only once. */
  private judged: { headText: string | undefined; fault: RateLimiterError | undefined } | undefined;

  constructor(
    { documents, otherRegions = [] }: StoreContract,
    readonly name: string,
  ) {
    this.archive = new RulesArchive(documents, name);
    this.regions = otherRegions.map((region) => new RulesArchive(region, name));
  }

  /** Loads the version that the head names, if that is new. Never rejects, and calls must not overlap. */
  async follow(headText: string | undefined): Promise<void> {
    if (this.judged === undefined || this.judged.headText !== headText) {
      try {
        await this.load(headText);
        this.judged = { headText, fault: undefined };
      } catch (error) {
        if (isOutage(error)) return this.noteOutage(error);
        this.judged = { headText, fault: error as RateLimiterError };
      }
    }
    this.fault = this.judged.fault;
  }

  noteOutage(cause: unknown): void {
    if (this.fault?.code === 'STORE_UNAVAILABLE') return;
    const message = `${titleOf(this.name)} cannot be read: ${toError(cause).message.replace(/\.?$/, '.')}`;
    this.fault = new RateLimiterError('STORE_UNAVAILABLE', message, { cause });
  }

  /** Fills a region that has no rules from those that have. Answers whether there are other regions. */
  async copyFromRegions(): Promise<boolean> {
    await Promise.allSettled(this.regions.map((region) => region.copyTo(this.archive)));
    return this.regions.length > 0;
  }

  /** The command reaches one region, whose processes pass its versions on. A region that is out holds nothing up. */
  copyToRegions(): void {
    const nowMs = platform.clock.nowMs();
    for (const [region, atMs] of this.copyAtMs) {
      if (atMs > nowMs || this.copying.has(region)) continue;
      this.copyAtMs.delete(region);
      this.copying.add(region);
      void this.archive
        .copyTo(region)
        .catch((error: unknown) => {
          if (isOutage(error)) this.copyAtMs.set(region, nowMs + COPY_AGAIN_MS);
        })
        .finally(() => this.copying.delete(region));
    }
  }

  private async load(headText: string | undefined): Promise<void> {
    const head = HEAD.decode(headText, this.name);
    if (head === undefined) {
      const message = `${titleOf(this.name)} are not in the store. Add them with "rate-limiter rules push FILE --name NAME".`;
      throw new RateLimiterError('NO_STORED_RULES', message);
    }
    if (head.id === this.policyId) return;
    const { version } = head;
    this.policy = { ...parseRules(titleOf(this.name, version), await this.archive.textOf(head)), version };
    this.policyId = head.id;
    for (const region of this.regions) this.copyAtMs.set(region, 0);
  }
}
