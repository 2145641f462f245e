import { sleep } from './abort';
import { type Call, captureCall, type FetchInput } from './call';
import { releaseAfterBody } from './follow-body';
import { RequestPacer } from './request-pacer';
import { askedWaitMs, isRefusal, remainingOf, shouldRetry } from './headers';
import { readOptions, type RetryOptions, usageError } from './options';
import type { Round } from './round';
import { type Admission, isWaitTooLong } from './shared-limiter';

type Fetch = (input: FetchInput, init?: RequestInit) => Promise<Response>;

const MAX_ORIGINS = 1000;
const MAX_BACKOFF_MS = 30_000;

/** A 429 was not carried out, unless a redirect led to it. Any other refusal may have been. The server knows best. */
function isSafeToRepeat(call: Call, response: Response): boolean {
  const isHarmless = call.idempotent || (response.status === 429 && !response.redirected);
  return call.repeatable && (shouldRetry(response) ?? isHarmless);
}

/** From half to all of the doubled wait, so that separate clients drift apart. */
function jitteredBackoffMs(firstMs: number, refusals: number): number {
  const fullMs = Math.min(firstMs * 2 ** (refusals - 1), Math.max(firstMs, MAX_BACKOFF_MS));
  return Math.ceil((fullMs * (1 + Math.random())) / 2);
}

/** Frees the connection. Not awaited: cancelling a body that was cloned waits for the clone. */
function discard(response: Response | undefined): void {
  response?.body?.cancel?.().catch(() => {});
}

/**
 * Returns a `fetch` that waits and tries again after a 429, 503, 529 or rate-limiting 403, and gives the last
 * response when it gives up. Calls through it to one origin hold back together, and with a `limiter` so do all
 * the processes on its store.
 */
export function withRetry(fetch: Fetch, options: RetryOptions = {}): Fetch {
  if (typeof fetch !== 'function') {
    throw usageError(
      'INVALID_ARGUMENT',
      'withRetry takes a fetch function first, as in withRetry(fetch, options).',
    );
  }
  const { maxAttempts, maxWaitMs, backoffMs, limiter, subject: givenSubject } = readOptions(options);
  const pacers = new Map<string, RequestPacer>();
  let tickets = 0;

  function hold(origin: string, waitMs: number): RequestPacer {
    const pacer: RequestPacer =
      pacers.get(origin) ?? new RequestPacer(() => pacers.get(origin) === pacer && pacers.delete(origin));
    // Past the bound, a call still waits, but alone.
    if (pacers.size < MAX_ORIGINS) pacers.set(origin, pacer);
    pacer.hold(waitMs);
    return pacer;
  }

  return async (input, init) => {
    const captured = captureCall(input, init);
    const call = 'then' in captured ? await captured : captured;
    const { origin, signal } = call;
    const subject = givenSubject ?? origin;
    let ticket = tickets++;
    let waitLeftMs = maxWaitMs;
    let pacer = pacers.get(origin);
    let response: Response | undefined;

    for (let attempt = 1; ; attempt++) {
      let round: Round | undefined;
      if (pacer) {
        const deadlineMs = performance.now() + waitLeftMs;
        round = await pacer.wait({ ticket, deadlineMs, hasResponse: response !== undefined, signal });
        waitLeftMs = deadlineMs - performance.now();
        // A call that was never sent has nothing to return, so it goes out even without a turn.
        if (response && !round && !signal?.aborted) return response;
      }

      let admission: Admission | undefined;
      try {
        if (signal?.aborted) throw signal.reason;
        if (limiter) {
          const deadlineMs = performance.now() + waitLeftMs;
          admission = await limiter.admit(subject, signal, Math.max(0, waitLeftMs));
          waitLeftMs = deadlineMs - performance.now();
        }
        discard(response);
        response = undefined;
        response = await fetch(...call.args());
      } catch (error) {
        round?.answer(false);
        if (round) pacer?.advance();
        await admission?.release();
        if (response && isWaitTooLong(error)) return response;
        discard(response);
        throw error;
      }

      const mayRetryAfter = (waitMs: number): boolean =>
        attempt < maxAttempts && waitMs <= waitLeftMs && isSafeToRepeat(call, response!);

      if (!isRefusal(response)) {
        if (pacer && round) {
          round.answer(false, remainingOf(response));
          pacer.streak = 0;
          pacer.advance();
        }
        if (!shouldRetry(response)) return admission ? releaseAfterBody(response, admission) : response;
        await admission?.release();
        // The failure is this call's own, so it holds up no other.
        const waitMs = askedWaitMs(response) ?? jitteredBackoffMs(backoffMs, attempt);
        if (!mayRetryAfter(waitMs)) return response;
        await sleep(waitMs, signal);
        waitLeftMs -= waitMs;
        pacer = pacers.get(origin);
        continue;
      }

      const askedMs = askedWaitMs(response);
      const refusals = Math.max(attempt, (pacers.get(origin)?.streak ?? 0) + (round ? 1 : 0));
      const waitMs = askedMs ?? jitteredBackoffMs(backoffMs, refusals);
      const retries = mayRetryAfter(waitMs);
      round?.answer(true);
      const concernsOthers = askedMs !== undefined || pacer?.hasWaiters;
      // A hold that no call could sit out would only shut the origin's other routes.
      if (retries || (concernsOthers && waitMs <= maxWaitMs)) pacer = hold(origin, waitMs);
      else if (round) pacer?.advance();
      if (admission) {
        // The pause comes first, or a waiter would take the slot and go out. The store reports its own outage.
        if (askedMs !== undefined && askedMs <= maxWaitMs)
          await limiter!.pause(subject, askedMs).catch(() => {});
        await admission.release();
      }
      if (!retries) return response;
      // After a guessed wait another call takes the risk, so that no one call spends all its attempts on trials.
      if (askedMs === undefined) ticket = tickets++;
    }
  };
}
