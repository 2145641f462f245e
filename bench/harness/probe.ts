/** What one turn of a probe measured, by name. */
export type Sample = Record<string, number>;
export type Turn<Answer = Sample> = () => Promise<Answer>;

/** The entry point of a probe process: sets one contender up, then takes a turn whenever the runner asks. */
export async function serve<Setup, Answer = Sample>(
  prepare: (setup: Setup) => Promise<Turn<Answer>>,
): Promise<void> {
  process.on('disconnect', () => process.exit());
  const turn = await prepare(JSON.parse(process.argv[2] ?? '{}') as Setup);
  process.on('message', () => void turn().then((sample) => process.send?.(sample)));
  process.send?.({});
}
