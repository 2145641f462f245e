// What the other workspace packages use. Users cannot import this.
export { readRulesFile } from './read';
