import { platform } from '../../packages/core/src/platform/platform';
import type { Platform } from '../../packages/core/src/platform/types';
import type { Random } from '../random';
import type { EventLoop } from './event-loop';

/** Gives the library virtual time and seeded random values, until the result is called. */
export function replacePlatform(
  loop: EventLoop,
  random: Random,
  startMs: number,
  others?: Partial<Platform>,
): () => void {
  const real = { ...platform };
  Object.assign(platform, {
    clock: loop,
    appClock: loop,
    epochMs: (): number => startMs + Math.floor(loop.nowMs()) + loop.host.skewMs,
    idleMs: loop.nowMs,
    randomInt: (end): number => random.between(0, end - 1),
    randomText: (bytes, encoding): string => random.text(bytes, encoding),
    ...others,
  } satisfies Partial<Platform>);
  return () => {
    loop.stop();
    Object.assign(platform, real);
  };
}
