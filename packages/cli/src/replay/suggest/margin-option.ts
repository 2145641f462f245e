import { InvalidArgumentError, Option } from 'commander';

function readMargin(text: string): number {
  const [, digits, sign] = /^\s*(\d*\.?\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const percent = Number(digits);
  if (!(percent <= 100_000))
    throw new InvalidArgumentError('Give a percentage from 0 to 100,000, such as 50.');
  // A small number is more likely a factor or a fraction than a percentage.
  if (percent > 0 && percent < 5 && sign === '')
    throw new InvalidArgumentError(
      `A margin is a percentage, and 100 doubles the limits. Write ${percent}% if you mean that.`,
    );
  return percent;
}

export function marginOption(): Option {
  return new Option(
    '--margin <percent>',
    'what --suggest adds to each limit (default: 50%, or more if page loads need it)',
  ).argParser(readMargin);
}
