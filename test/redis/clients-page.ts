// The tests run what docs/redis.md says, so that the page cannot drift from what works.
import { snippetsIn } from '../docs/manual';

const blocksIn = (language: string) =>
  snippetsIn(language)
    .filter(({ place }) => place.startsWith('docs/redis.md'))
    .map(({ text }) => text);

/** The rules of each `ACL SETUSER limiter` line: for the limiter, for any client, and for a Cluster client. */
export const [LIMITER_ACL, CLIENT_ACL, CLUSTER_ACL] = blocksIn('text').map((line) =>
  line.split(' ').slice(3),
);

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** Runs the first snippet that contains `text`. `names` gives what it imports or takes as given. */
export function recommendedClient(text: string, names: Record<string, unknown>) {
  const body = blocksIn('ts')
    .find((snippet) => snippet.includes(text))!
    .replace(/^import .*/gm, '');
  return new AsyncFunction(...Object.keys(names), `${body}\nreturn client;`)(...Object.values(names));
}
