// Real Redis servers on free loopback ports, for the tests, the benchmark and the examples.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Certificate } from './certificate';
import { declareProgram } from './programs';
import { ServerProcess } from './server-process';

const redisPath = declareProgram('redis');

interface ServerOptions {
  sentinel?: boolean;
  /** With one, the server speaks only TLS. */
  certificate?: Certificate;
}

function portConfig(port: number, certificate: Certificate | undefined): string[] {
  if (certificate === undefined) return [`port ${port}`];
  return [
    'port 0',
    `tls-port ${port}`,
    `tls-cert-file "${certificate.path}"`,
    `tls-key-file "${certificate.keyPath}"`,
    `tls-ca-cert-file "${certificate.path}"`,
    'tls-auth-clients no',
    'tls-cluster yes',
    'tls-replication yes',
  ];
}

export class RedisServer extends ServerProcess {
  private constructor(
    private readonly flags: string[],
    readonly certificate: Certificate | undefined,
  ) {
    super('Redis');
  }

  /** `config` holds lines of redis.conf. Nothing is saved to disk. */
  static start(config: string[] = [], { sentinel, certificate }: ServerOptions = {}): Promise<RedisServer> {
    const server = new RedisServer(sentinel ? ['--sentinel'] : [], certificate);
    return server.startOnFreePort(() => {
      // A Cluster node also listens 10,000 ports higher.
      if (config.includes('cluster-enabled yes')) server.port = 10_000 + (server.port % 10_000);
      const lines = [
        ...portConfig(server.port, certificate),
        'bind 127.0.0.1',
        ...(sentinel ? [] : ['save ""']),
        ...config,
      ];
      writeFileSync(join(server.directory, 'redis.conf'), lines.join('\n'));
    });
  }

  restart(): Promise<void> {
    return this.run(
      redisPath(),
      [join(this.directory, 'redis.conf'), ...this.flags],
      /Ready to accept|Sentinel ID is/i,
    );
  }
}
