// A type that index.ts does not export is an alias, never an interface: a user's declaration file can spell an
// alias out, but has to import an interface by name.
export type * from './attr-names';
export type * from './decision';
export type * from './limiter';
export type * from './options';
export type * from './rule';
export type * from './subject';
export type * from './usage';
