import { UsageError } from '../failure';

/** A password with a bare / ? or # ends the host early and leaves an @ behind it, so such a URL does not match. */
const PARTS = /^([\w+]+):\/\/(?:([^/?#:]*)(:[^/?#]*)?@)?([^/?#@]+\/[^/?#@]+)(?:\?[^#@]*)?$/;

interface DatabaseUrl {
  /** The servers and the database, for messages. */
  readonly location: string;
  /** Percent-encoded. */
  readonly user: string | undefined;
  readonly hasPassword: boolean;
}

/** `URL` cannot read a list of hosts. The error never quotes the text, which may hold a password. */
export function parseDatabaseUrl(text: string, product: string, schemes: readonly string[]): DatabaseUrl {
  const [, scheme = '', user, password, location] = PARTS.exec(text) ?? [];
  if (schemes.includes(scheme)) return { location: location!, user, hasPassword: password !== undefined };
  throw new UsageError(
    `The ${product} URL must look like ${schemes[0]}://[USER:PASSWORD@]HOST[:PORT]/DATABASE[?OPTIONS]. ` +
      'Percent-encode any @ : / ? # or % in the password.',
  );
}
