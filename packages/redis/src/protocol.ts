// The numbers that batch.ts and the Lua script exchange. The script imports them as constants.

/** What a step of a batch does. Those up to `PEEK` decide requests, and the others are amendments. */
export const OPCODES = {
  CONSUME: 1,
  ATTEMPT: 2,
  PEEK: 3,
  FORCE: 4,
  REFUND: 5,
  REFUND_OVERDRAFT: 6,
  CONFIRM: 7,
  BLOCK: 8,
  RESET: 9,
  REPLICATE: 10,
  REPLICATE_OVERDRAFT: 11,
  BLOCK_ONCE: 12,
  SKIP: 13,
  FORGIVE: 14,
  EXTEND_BLOCK: 15,
  REFUND_FROM: 16,
} as const;

export function isBlockStep(step: string): boolean {
  return step === 'block' || step === 'blockOnce' || step === 'extendBlock';
}

/** How a batch ended. `REPAIRED` is `WROTE` with a damaged value found on the way. */
export const STATUS = { LATE: 0, READ: 1, WROTE: 2, REPAIRED: 3 } as const;

/**
 * A result is [remaining, resetAfterMs] if that says it all. Otherwise it is
 * [-1 - remaining, resetAfterMs, retryAfterMs or -1 for never, delayMs, blockedMs, flags, chargedAt].
 * With `USED_FOLLOWS`, the usage is not `capacity - remaining`, and comes as an eighth number.
 * If some quota comes back before the reset, the second number is -1 - refillAfterMs, and the reset is a window away.
 * If it is not, the second number is -1, and resetAfterMs and refillAfterMs come last.
 * An amendment's result is one number from -1 up, or [-2 - blockedMs, used, refunded, chargedAt].
 */
export const RESULT_FLAGS = { SOFT: 1, USED_FOLLOWS: 2 } as const;
