import { type Command, InvalidArgumentError, Option } from 'commander';
import { durationAdvice, readDuration } from 'rate-limiter-core/options';
import type { KeyOptions } from 'rate-limiter-limiter/admin';

export interface KeyFlags {
  readonly ipv6Subnet: number;
  readonly hashKeys: 'headers' | 'true' | 'false';
}

function subnet(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 128) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 to 128.');
}

export function addKeyFlags(command: Command): Command {
  return command
    .option('--ipv6-subnet <length>', "the app's ipv6Subnet", subnet, 56)
    .addOption(
      new Option('--hash-keys <which>', "the app's hashKeys")
        .choices(['headers', 'true', 'false'])
        .default('headers'),
    );
}

export function keySettingsOf({ ipv6Subnet, hashKeys }: KeyFlags): KeyOptions {
  return { ipv6Subnet, hashKeys: hashKeys === 'headers' ? hashKeys : hashKeys === 'true' };
}

export function durationWithUnit(text: string): number {
  // The library would read milliseconds, which nobody means at a prompt.
  if (/^[\d\s.]+$/.test(text)) throw new InvalidArgumentError('It needs a unit, as in 90s, 15m, 2h or 7d.');
  const durationMs = readDuration(text);
  if (durationMs === undefined) throw new InvalidArgumentError(`It ${durationAdvice(text)}.`);
  return durationMs;
}

export function subjectText(text: string): string {
  if (text === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}
