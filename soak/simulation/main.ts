// The child process that `simulate` starts. It takes a `Job` as JSON, and prints a `Summary`.
import { runSeed } from './run-seed';
import type { Job, Summary } from './simulate';

async function run({ first, seeds, traces }: Job): Promise<Summary> {
  const summary: Summary = { ran: 0, counts: {}, problems: [], trace: [] };
  while (summary.ran < seeds && summary.problems.length === 0)
    summary.problems = await runSeed(first + summary.ran++, summary.counts);
  // Tracing is slow, so the last seed is run again for it.
  if (traces || summary.problems.length > 0) await runSeed(first + summary.ran - 1, {}, summary.trace);
  return summary;
}

void run(JSON.parse(process.argv[2]!) as Job).then((summary) => console.log(JSON.stringify(summary)));
