// What the other workspace packages use. Users cannot import this.
export { parseRules, readRulesFile, readText } from './read';
export {
  checkStorable,
  DEFAULT_NAME,
  LONGEST_AUTHOR,
  LONGEST_NOTE,
  nameSchema,
  RulesArchive,
} from './stored/archive';
export { type Entry, titleOf, versionOf } from './stored/format';
