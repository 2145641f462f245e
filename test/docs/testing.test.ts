// The examples of docs/testing.md are tests, and run here as they are printed.
import { runSnippet } from './run-snippet';

describe.each(['Start each test from zero', 'Move time with fake timers'])('%s', (heading) => {
  runSnippet('docs/testing.md', heading, { jest });
});
