// Inside a script, Redis 6.2 and 7.0 word a refusal in their own way, and do not say NOPERM.
const DENIED = /NOPERM|ACL failure|The user executing the script/;
const DENIED_KEY = /access (a|the|one of the|at least one of the) .*key/i;
/** Our scripts add the first form. The second is Redis's own. */
const COMMAND_NAMES = [/\(command ([\w|]+)\)/, /to run the '([\w|]+)' command/];

function permissionAdvice(message: string): string {
  if (DENIED_KEY.test(message))
    return "The Redis user may not use the store's keys. Add a pattern for the store's prefix, such as ~rl:*, to its ACL.";
  const command = COMMAND_NAMES.map((pattern) => pattern.exec(message)?.[1]).find(Boolean);
  return command === undefined
    ? 'The Redis user may not run a command that the store needs. ACL LOG on the server names it.'
    : `The Redis user may not run ${command.toUpperCase()}. Add +${command.toLowerCase()} to its ACL.`;
}

/** What to do about a failed call, if its cause is known. */
export function adviceOn(cause: Error): string | undefined {
  if (DENIED.test(cause.message)) return permissionAdvice(cause.message);
  return cause.message.includes('READONLY')
    ? 'The server is a replica, as after a failover. The store connects again until the address leads to a primary.'
    : undefined;
}
