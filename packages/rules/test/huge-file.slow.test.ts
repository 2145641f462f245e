import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { limitOf, saved } from './files';

test('a million commas or brackets leave a watching process with a 512 MB heap its last good rules', () => {
  const script = `
    const { writeFileSync } = require('node:fs');
    const { createLimiter } = require('./packages/limiter/src');
    const { WatchedFile } = require('./packages/rules/src/watched-file');
    const file = new WatchedFile(process.argv[1]);
    const limiter = createLimiter({ rules: file });
    let refusals = 0;
    limiter.on('warning', () => refusals++);
    (async () => {
      for (const start of ['rules: [ ', '{"rules":[ ']) for (const unit of ',[]{}') {
        writeFileSync(file.path, start + unit.repeat(1e6));
        const before = refusals;
        while (refusals === before) await file.look();
        writeFileSync(file.path, ${JSON.stringify(limitOf(5))});
        if (limiter.rules[0].limit !== 5) throw new Error('The rules changed.');
        for (let i = 0; i < 5; i++) await file.look();
      }
      console.log(String(refusals));
    })();`;
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ['--max-old-space-size=512', '--require', 'tsx/cjs', '-e', script, saved(limitOf(5))],
    { cwd: join(__dirname, '../../..'), encoding: 'utf8', timeout: 25_000 },
  );
  expect({ stdout, stderr }).toEqual({ stdout: '10\n', stderr: '' });
});
