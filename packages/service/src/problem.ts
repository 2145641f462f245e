/** A request that gets an error for its answer. The message goes to the caller, so it must hold no secret. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** The header or the field of the body that is at fault. */
    readonly field?: string,
  ) {
    super(message);
  }
}
