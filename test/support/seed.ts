/** The seed of every property test. It is fixed, except under `npm run soak`, which tries a new one each time. */
export const seed = Number(process.env.PROPERTY_SEED ?? 429);

/** The fixed seed tries the same cases every time, so property tests keep their full number for a new one. */
export const runsOf = (runs: number) => (process.env.PROPERTY_SEED ? runs : Math.ceil(runs / 3));
