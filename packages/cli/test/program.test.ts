import { version } from '../../../package.json';
import { printable, printableJson, table } from '../src/terminal';
import { rateLimiter } from './command-line';

test.each(['', 'check', 'replay', 'keys', 'keys show', 'keys reset', 'keys block', 'keys blocked'])(
  '"%s --help" has examples',
  async (command) => {
    const { code, stdout } = await rateLimiter(`${command} --help`.trim().split(' '));
    expect(code).toBe(0);
    expect(stdout).toMatch(new RegExp(`Examples?:\\n.*rate-limiter ${command}`));
  },
);

test('--version', async () => {
  expect(await rateLimiter(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
});

test.each([
  [[], 'Usage: rate-limiter'],
  [['keys'], 'Usage: rate-limiter keys'],
  [['chek'], 'Did you mean check?'],
  [['check'], "missing required argument 'file'"],
  [['check', '--\x1b[2J', 'a'], '--\\u001b[2J'],
  [['check', 'a', '--mysql=mysql://me:hunter2@127.0.0.1'], "=mysql://***@127.0.0.1'"],
  [['check', 'a', '--mongodb=mongodb+srv://me:hunter2@127.0.0.1'], "=mongodb+srv://***@127.0.0.1'"],
  [['check', 'a', '--postgres=postgresql://me:hunter2@127.0.0.1'], "=postgresql://***@127.0.0.1'"],
  [['check', 'a', '--postgres=postgres://127.0.0.1?password=a@hunter2'], '127.0.0.1?password=***'],
  [['check', 'a', '--redis=redis://:hunter2@127.0.0.1'], "'--redis=redis://***@127.0.0.1'"],
])('%j is wrong usage', async (args, message) => {
  expect(await rateLimiter(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test("users' text cannot steer a terminal", () => {
  const hostile = 'é\x1b[2J\r\n\x9b\u202e\u2066\u{e0041}\ud800😀';
  expect(printable(hostile)).toBe('é\\u001b[2J\\u000d\\u000a\\u009b\\u202e\\u2066\\udb40\\udc41\\ud800😀');
  expect(JSON.parse(printableJson({ hostile }))).toEqual({ hostile });
  expect(printableJson({ hostile })).not.toMatch(/[\x9b\u202e]/);
});

test('a table puts numbers to the right and addresses to the left', () => {
  const rows = [
    ['192.0.2.1', 12_345],
    ['192.0.2.100', 7],
  ];
  expect(table(['Key', 'N'], rows)).toBe('Key               N\n192.0.2.1    12,345\n192.0.2.100       7\n');
});
