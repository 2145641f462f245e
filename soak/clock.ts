import { setTimeout as sleep } from 'node:timers/promises';

export interface Period {
  readonly fromMs: number;
  readonly toMs: number;
}

export function sleepUntil(epochMs: number): Promise<void> {
  return sleep(Math.max(0, epochMs - Date.now()));
}
