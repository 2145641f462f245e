// Finds the programs that the tests run, and installs a missing one from the system's packages.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const PROGRAMS = {
  redis: { names: ['redis-server', 'valkey-server'], apt: 'redis-server', brew: 'redis' },
  chromium: { names: ['chromium', 'chromium-browser', 'google-chrome'], apt: 'chromium', brew: 'chromium' },
  promtool: { names: ['promtool'], apt: 'prometheus', brew: 'prometheus' },
  nginx: { names: ['nginx'], apt: 'nginx-light', brew: 'nginx' },
  twemproxy: { names: ['nutcracker'], apt: 'nutcracker', brew: 'nutcracker' },
  openssl: { names: ['openssl'], apt: 'openssl', brew: 'openssl' },
  nft: { names: ['nft'], apt: 'nftables', brew: 'nftables' },
};

function find(...names: string[]): string | undefined {
  const directories = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return directories.flatMap((directory) => names.map((name) => join(directory, name))).find(existsSync);
}

/** The program's path. */
export function ensureProgram(program: keyof typeof PROGRAMS): string {
  const { names, apt, brew } = PROGRAMS[program];
  const present = find(...names);
  if (present !== undefined) return present;

  const sudo = process.getuid?.() === 0 ? '' : 'sudo -n ';
  const aptCommand = `${sudo}apt-get update -qq && ${sudo}apt-get install -y -qq --no-install-recommends ${apt}`;
  const command = find('apt-get') === undefined ? `brew install ${brew}` : aptCommand;
  console.error(`${names[0]} is not on PATH. Installing it with: ${command}`);
  spawnSync(command, {
    shell: true,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
  const installed = find(...names);
  if (installed !== undefined) return installed;
  throw new Error(
    `Could not install ${names[0]}. Put it on PATH, or run:\n  ${command.replaceAll(' -n ', ' ')}`,
  );
}
