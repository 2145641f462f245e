import { type ServerResponse, STATUS_CODES } from 'node:http';
import type { Problem } from './problem';

/** An answer as data, so that a route can still reshape or remember what the limiter wrote. */
export interface Answer {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export class Reply implements Answer {
  status = 200;
  headers: Record<string, string> = {};
  body = '';

  constructor(readonly response: ServerResponse) {}
}

export function textAnswer(contentType: string, body: string, status: number = 200): Answer {
  return { status, headers: { 'content-type': contentType, 'cache-control': 'no-store' }, body };
}

/** `Infinity` becomes `null`. */
export function jsonAnswer(value: unknown): Answer {
  return textAnswer('application/json', JSON.stringify(value));
}

export function problemAnswer({ status, message, field }: Problem): Answer {
  const body = JSON.stringify({ title: STATUS_CODES[status], status, detail: message, field });
  return textAnswer('application/problem+json; charset=utf-8', body, status);
}
