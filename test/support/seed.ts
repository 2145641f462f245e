/** The seed of every property test. It is fixed, except under `npm run soak`, which tries a new one each time. */
export const seed = Number(process.env.PROPERTY_SEED ?? 429);
