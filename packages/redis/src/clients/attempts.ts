import type { EventEmitter } from 'node:events';

/** Follows a client's events, to tell a connection that was only dropped from a server that cannot be reached. */
export class Attempts {
  /** An attempt to connect has failed since the client was last ready. */
  failed = false;
  /** Hears when the client loses its connection, gets a new one or is closed. */
  onChange: (() => void) | undefined;

  /** The client emits `lossEvent` when its connection or an attempt ends. It must not be 'error', which a listener handles. */
  constructor(client: Partial<EventEmitter>, lossEvent: string | symbol, isReady: () => boolean) {
    let wasReady = isReady();
    client.on?.('ready', () => {
      wasReady = true;
      this.failed = false;
      this.onChange?.();
    });
    client.on?.(lossEvent, () => {
      if (isReady()) return;
      this.failed = !wasReady;
      wasReady = false;
      this.onChange?.();
    });
    client.on?.('end', () => this.onChange?.());
  }
}
