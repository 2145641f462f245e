import { type Store, reasonOf, toError } from 'rate-limiter-core';
import type { StoreAdmin } from 'rate-limiter-limiter/admin';
import { Failure } from '../failure';

export const TIMEOUT_MS = 2000;

/** An open connection to the place where an app keeps its counters. */
export interface Connection {
  /** The product, as messages name it. */
  readonly name: string;
  /** The app's part of it, such as `in the table "rate_limits"`. */
  readonly scope: string;
  readonly admin: StoreAdmin;
}

export interface Work {
  (connection: Connection): Promise<void>;
  /** It may come before any app has run, so a missing file, table or collection is created. */
  readonly createsStore?: boolean;
}
/** Connects, does the work and disconnects. */
export type Connect = (work: Work) => Promise<void>;

/** A store for a process that stays. It connects again by itself, and creates what is missing, as an app's does. */
export interface LastingStore {
  readonly store: Store;
  /** Resolves if only a new process can use the store. */
  readonly unusable?: Promise<Failure>;
  close(): unknown;
}

/** Marks a rejection as the store's, so that it can be told from a bug. */
export class StoreFault extends Error {}

export function storeFault(thrown: unknown): never {
  throw new StoreFault(reasonOf(toError(thrown)));
}

export function isStoreFault(error: unknown): error is Error {
  return error instanceof StoreFault || (error as { code?: string }).code === 'STORE_UNAVAILABLE';
}

/** Imports an optional peer. `advice` is the error's message if the peer is not installed. */
export async function loadDriver<T>(load: () => Promise<T>, advice: string): Promise<T> {
  try {
    return await load();
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.endsWith('MODULE_NOT_FOUND')) throw error;
    throw new Failure(advice);
  }
}
