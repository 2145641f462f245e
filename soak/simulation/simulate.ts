import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build, type Plugin } from 'esbuild';

const ROOT = join(__dirname, '../..');

export interface Job {
  readonly first: number;
  readonly seeds: number;
  /** Asks for the last seed's trace even if it passes. */
  readonly traces?: boolean;
}

/** A run stops at the first seed that fails. `problems` and `trace` are those of its last seed. */
export interface Summary {
  ran: number;
  counts: Record<string, number>;
  problems: string[];
  trace: string[];
}

/** A change to the product's source, for one run. */
export interface Edit {
  readonly file: string;
  readonly from: string;
  readonly to: string;
}

function editing({ file, from, to }: Edit): Plugin {
  return {
    name: 'edit',
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        if (path !== join(ROOT, file)) return undefined;
        const parts = (await readFile(path, 'utf8')).split(from);
        if (parts.length !== 2) throw new Error(`${file} must contain this exactly once: ${from}`);
        return { contents: parts.join(to), loader: 'ts' };
      }),
  };
}

/** Runs the seeds from one bundle in a child process, which is much faster than under Jest or tsx. */
export async function simulate(job: Job, edit?: Edit): Promise<Summary> {
  const directory = await mkdtemp(join(tmpdir(), 'simulation-'));
  const outfile = join(directory, 'main.cjs');
  try {
    await build({
      entryPoints: [join(__dirname, 'main.ts')],
      outfile,
      bundle: true,
      platform: 'node',
      target: 'es2022',
      tsconfig: join(ROOT, 'tsconfig.base.json'),
      logLevel: 'silent',
      plugins: edit ? [editing(edit)] : [],
    });
    const { stdout } = await promisify(execFile)(process.execPath, [outfile, JSON.stringify(job)], {
      maxBuffer: Infinity,
    });
    return JSON.parse(stdout) as Summary;
  } finally {
    await rm(directory, { recursive: true });
  }
}

/** The trace if there is one, and then the verdict. */
export function reportOf({ first }: Job, { ran, counts, problems, trace }: Summary): string {
  const last = first + ran - 1;
  const totals = Object.entries(counts).map(([what, count]) => `${what} ${count}`);
  const verdict =
    problems.length === 0
      ? [`Seeds ${first} to ${last} passed, with: ${totals.sort().join(', ')}.`]
      : [...problems, `FAILED seed ${last}. Repeat it with: npm run soak -- --simulation --seed ${last}`];
  return [...trace, ...verdict].join('\n');
}
