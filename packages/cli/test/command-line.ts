import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { run } from '../src/program';

/** Runs `rate-limiter ...args` in this process. */
export async function rateLimiter(args: string[], input: string | Buffer = '') {
  const io = {
    stdin: Readable.from([Buffer.from(input)]),
    stdout: new PassThrough(),
    stderr: new PassThrough(),
  };
  const [stdout, stderr] = [text(io.stdout), text(io.stderr)];
  const code = await run(args, io);
  io.stdout.end();
  io.stderr.end();
  return { code, stdout: await stdout, stderr: await stderr };
}

/** One line of error, with no output and no password. */
export function expectFailure(
  result: { code: number; stdout: string; stderr: string },
  cause: string,
  code = 1,
) {
  expect(result).toEqual({
    code,
    stdout: '',
    stderr: expect.stringMatching(new RegExp(`^error: .*${cause}.*\\n$`)),
  });
  expect(result.stderr).not.toContain('hunter2');
}
