import type { Admission } from './shared-limiter';

/** A body of up to this size arrives, and so frees its slots, even if nobody reads it. */
const READ_AHEAD_BYTES = 2 ** 20;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Gives `copy` what the constructor of a Response cannot set. */
function likeOriginal(copy: Response, original: Response): Response {
  const { url, redirected, type, headers } = original;
  const clone = (): Response => likeOriginal(Response.prototype.clone.call(copy), original);
  for (const [name, value] of Object.entries({ url, redirected, type, headers, clone }))
    Object.defineProperty(copy, name, { value, configurable: true });
  return copy;
}

/**
 * The server is still at work while it streams, so the call keeps its slots until the body has arrived, failed or been
 * cancelled, or has lain unread for a whole lease. Only the reader of a stream learns of its end, hence the copy.
 */
export async function releaseAfterBody(response: Response, admission: Admission): Promise<Response> {
  const { body } = response;
  if (admission.leaseMs === Infinity || !response.ok || !body?.getReader || body.locked) {
    await admission.release();
    return response;
  }
  const reader = body.getReader();
  let unread: ReturnType<typeof setTimeout> | undefined;
  let isReleased = false;
  const release = (): void => {
    isReleased = true;
    clearTimeout(unread);
    void admission.release();
  };
  reader.closed.then(release, release);
  const source = {
    async pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
      clearTimeout(unread);
      const { done, value } = await reader.read();
      if (done) return controller.close();
      controller.enqueue(value);
      if (isReleased || controller.desiredSize! > 0) return;
      unread = setTimeout(release, Math.min(admission.leaseMs, LONGEST_TIMER_MS));
      // A browser's timer is a number.
      (unread as { unref?(): void }).unref?.();
    },
    cancel: (reason: unknown): Promise<void> => reader.cancel(reason),
  };
  const size = (chunk: Uint8Array): number => chunk.byteLength;
  const copy = new ReadableStream(source, { highWaterMark: READ_AHEAD_BYTES, size });
  return likeOriginal(new Response(copy, response), response);
}
