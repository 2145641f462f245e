/** The work could not be done, for a reason that the user can mend. One message, no stack trace, exit code 1. */
export class Failure extends Error {
  readonly exitCode: number = 1;
}

/** The command line itself is wrong. Exit code 2. */
export class UsageError extends Failure {
  override readonly exitCode = 2;
}
