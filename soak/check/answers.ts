import { type Exchange, type SoakRecord, storeOf, STRAINS } from '../record';
import { SILENCE_MS, STALL_MS, WAIT_MS } from './allowances';
import { wasAdmitted, wasShed } from './counters';
import type { Fail } from './failure';
import { faultsIn } from './timeline';

function hasSoundStatus(record: SoakRecord, request: Exchange): boolean {
  const { outcome, sentMs, endedMs } = request;
  // Only a store with locks has contention, and only a fault keeps a lock for so long.
  if (outcome === 'contended')
    return STRAINS[storeOf(record)].includes('lock') && faultsIn(record, sentMs, endedMs).length > 0;
  return wasAdmitted(request) || wasShed(request) || outcome === 429;
}

function mostWaitMs({ fault, rules }: SoakRecord, { path, sentMs }: Exchange): number {
  // These wait on purpose, so only the client's patience bounds them.
  if (rules[0]?.rules?.some((rule) => rule.match.path === path && (rule.maxWait ?? rule.queue)))
    return Infinity;
  const isFrozen = fault.some(
    ({ name, fromMs, toMs }) => name === 'freeze' && fromMs <= sentMs && sentMs <= toMs,
  );
  return (isFrozen ? SILENCE_MS : WAIT_MS) + STALL_MS;
}

/** Every request is answered in time, with a status that the manual gives. */
export function checkAnswers(record: SoakRecord, fail: Fail): void {
  const {
    request: requests,
    end: [end],
  } = record;
  if (end === undefined) fail('unproven', 'The run did not finish.');
  else if (end.sent !== requests.length)
    fail('unanswered', `${end.sent} requests were sent, and ${requests.length} ended.`);
  for (const request of requests) {
    const { app, path, sentMs, endedMs, workMs, outcome } = request;
    if (outcome === 'hung-up') continue;
    const which = `${app} ${path} at ${sentMs}`;
    const waitedMs = endedMs - sentMs - (wasAdmitted(request) ? workMs : 0);
    if (outcome === 'timeout' || outcome === 'broken') fail('unanswered', `${which}: ${outcome}.`);
    else if (!hasSoundStatus(record, request)) fail('bad-status', `${which}: ${outcome}.`);
    else if (waitedMs > mostWaitMs(record, request)) fail('slow-answer', `${which} waited ${waitedMs} ms.`);
  }
}
