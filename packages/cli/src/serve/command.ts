import { Command } from 'commander';
import { rulesFile, storedRules } from 'rate-limiter-kit/rules';
import { startService, throttled } from 'rate-limiter-service';
import { Failure } from '../failure';
import { keySettingsOf } from '../keys/arguments';
import type { LastingStore } from '../keys/connection';
import { openChosenStore } from '../keys/store-flags';
import { type Io, say } from '../terminal';
import { loadAttrs, surviveStrayErrors } from './attrs-module';
import { addServeFlags, checkFlags, secretsFor } from './flags';

const EXIT_GRACE_MS = 200;
const HELP = `
Examples:
  $ rate-limiter serve --rules limits.yaml --memory
  $ rate-limiter serve --stored-rules api --redis redis://localhost:6379

Variables:
  RATE_LIMITER_TOKEN               guards /v1/* and /metrics
  RATE_LIMITER_DASHBOARD_PASSWORD  turns /dashboard on`;

/** A launcher such as npx may pass a signal on that the process got as well, so a second one changes nothing. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => resolve());
  });
}

function explainListenError(error: NodeJS.ErrnoException): never {
  if (error.syscall !== 'listen' && error.syscall !== 'getaddrinfo') throw error;
  throw new Failure(`Cannot listen there (${error.message}). Choose another --host or --port.`);
}

async function serve(io: Io, command: Command): Promise<void> {
  const flags = checkFlags(command);
  const { host, port, trustProxy, fallback } = flags;
  const secrets = secretsFor(host);
  const log = (code: string, message: string): void => say(io.stderr, `${code}: ${message}`);
  const file = flags.rules === undefined ? undefined : rulesFile(flags.rules, { watch: true });
  let opened: LastingStore | undefined;
  try {
    const attrs = flags.attrs === undefined ? undefined : await loadAttrs(flags.attrs);
    opened = flags.memory ? undefined : await openChosenStore(command);
    const store = opened?.store;
    const rules = file ?? (await storedRules({ store: store!, name: flags.storedRules!, fallback }));
    const options = { rules, store, host, port, trustProxy, attrs, log, ...secrets, ...keySettingsOf(flags) };
    const service = await startService(options).catch(explainListenError);
    if (attrs !== undefined) surviveStrayErrors(throttled(log));
    const stopped = Promise.race([stopSignal(), opened?.unusable ?? new Promise<never>(() => undefined)]);
    say(io.stdout, `Listening on ${service.url}`);
    const failure = await stopped;
    await service.close();
    if (failure) throw failure;
  } finally {
    // Not awaited, because a server that has stopped answering would hold the process.
    void Promise.resolve(opened?.close()).catch(() => undefined);
    // So would the timers and connections of the attrs module.
    if (opened !== undefined || flags.attrs !== undefined)
      setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
  }
}

export function serveCommand(io: Io): Command {
  return addServeFlags(new Command('serve'))
    .description('answer rate limit checks over HTTP, for proxies and for programs in any language')
    .addHelpText('after', HELP)
    .action((_flags, command: Command) => serve(io, command));
}
