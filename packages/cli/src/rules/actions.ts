import { toError } from 'rate-limiter-core';
import { type Entry, parseRules, type RulesArchive, titleOf, versionOf } from 'rate-limiter-rules/internal';
import { Failure } from '../failure';
import type { RulesFile } from '../named-rules';
import { type Io, printable, printableJson, say, table } from '../terminal';
import { changesBetween } from './changes';

/** One name's versions, and where they are, such as `Redis under the prefix "rl:"`. */
export interface Place {
  readonly archive: RulesArchive;
  readonly where: string;
}

export interface Signature {
  readonly author: string;
  readonly note?: string | undefined;
}

/** A version that cannot be read must not stand in the way of the push that mends it. */
async function sayChanges(io: Io, { archive }: Place, from: Entry | undefined, text: string): Promise<void> {
  let before: RulesFile = { rules: [] };
  try {
    if (from !== undefined)
      before = parseRules(titleOf(archive.name, from.version), await archive.textOf(from));
  } catch (error) {
    return say(io.stdout, `The changes cannot be listed. ${toError(error).message}`);
  }
  for (const line of changesBetween(before, parseRules(archive.name, text))) say(io.stdout, line);
}

function nothingIn({ archive, where }: Place): string {
  return `There are no stored rules named "${archive.name}" in ${where}.`;
}

async function entryOf(place: Place, version: number | undefined): Promise<Entry> {
  const entries = await place.archive.history();
  if (entries.length === 0) throw new Failure(`${nothingIn(place)} Check --name.`);
  const entry = version === undefined ? entries[0] : entries.find((each) => each.version === version);
  if (entry !== undefined) return entry;
  const [oldest, newest] = [entries.at(-1)!.version, entries[0]!.version];
  const kept = oldest === newest ? `only version ${newest}` : `versions ${oldest} to ${newest}`;
  throw new Failure(`There is no version ${version} of "${place.archive.name}". The store has ${kept}.`);
}

export async function push(io: Io, place: Place, text: string, signature: Signature): Promise<void> {
  const { version, previous } = await place.archive.push(text, signature);
  say(io.stdout, `Stored version ${version} of "${place.archive.name}" in ${place.where}.`);
  await sayChanges(io, place, previous, text);
}

export async function diff(io: Io, place: Place, text: string): Promise<void> {
  const [newest] = await place.archive.history();
  say(
    io.stdout,
    newest ? `Compared with version ${newest.version} of "${place.archive.name}":` : nothingIn(place),
  );
  await sayChanges(io, place, newest, text);
}

export async function rollback(
  io: Io,
  place: Place,
  version: number,
  { author, note }: Signature,
): Promise<void> {
  const text = await place.archive.textOf(await entryOf(place, version));
  await push(io, place, text, { author, note: note || `Rollback to version ${version}` });
}

export async function show(io: Io, place: Place, version: number | undefined): Promise<void> {
  const text = await place.archive.textOf(await entryOf(place, version));
  // A copy in a file keeps its invisible characters, which may be part of a name. YAML allows no other controls.
  const unsafe = io.stdout.isTTY ? /[^\t\r\n]+|\r(?!\n)/g : /(?![\t\r\n])\p{Cc}/gu;
  io.stdout.write(text.replace(unsafe, printable));
}

export async function history(io: Io, place: Place, { json }: { json?: true }): Promise<void> {
  const versions = (await place.archive.history()).map(versionOf);
  if (json) return void io.stdout.write(printableJson(versions));
  if (versions.length === 0) return say(io.stdout, nothingIn(place));
  const rows = versions.map(({ version, createdAt, author, note }) => [
    String(version),
    new Date(createdAt).toISOString().replace(/\.\d+/, ''),
    author,
    note ?? '',
  ]);
  io.stdout.write(table(['Version', 'Time', 'Author', 'Note'], rows));
}
