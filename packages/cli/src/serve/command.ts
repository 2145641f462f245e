import { once } from 'node:events';
import { Command } from 'commander';
import { rulesFile } from 'rate-limiter-kit/rules';
import { startService } from 'rate-limiter-service';
import { type Io, say } from '../terminal';

export function serveCommand(io: Io): Command {
  return new Command('serve')
    .description('answer rate limit checks over HTTP, for proxies and for programs in any language')
    .requiredOption('--rules <file>', 'the rules file, which is watched')
    .requiredOption('--memory', 'count in this process')
    .option('--port <number>', 'the port, or 0 for a free one', Number, 8787)
    .option('--trust-proxy <hops>', 'the proxies before the one that calls the service', Number)
    .action(async (flags: { rules: string; port: number; trustProxy?: number }) => {
      const service = await startService({
        ...flags,
        host: '127.0.0.1',
        rules: rulesFile(flags.rules, { watch: true }),
        token: process.env.RATE_LIMITER_TOKEN || undefined,
        log: (code, message) => say(io.stderr, `${code}: ${message}`),
      });
      say(io.stdout, `Listening on ${service.url}`);
      await once(process, 'SIGTERM');
      await service.close();
    });
}
