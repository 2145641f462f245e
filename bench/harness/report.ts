export function printHeading(title: string, note: string): void {
  console.log(`\n## ${title}\n\n${note}`);
}

export function printTable(columns: string[], rows: string[][]): void {
  const lines = [columns, columns.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n${lines.join('\n')}`);
}

export function figure(value: number, decimals = 0): string {
  return value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

export function times(ratio: number): string {
  return `${figure(ratio, 2)}×`;
}

/** A ratio at or below zero means that noise swamped the measurement, which meets nothing. */
export function verdict(ratio: number, atMost: number): string {
  return `≤ ${times(atMost)}: ${ratio > 0 && ratio <= atMost ? 'met' : 'MISSED'}`;
}
