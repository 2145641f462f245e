// The tables of docs/migration.md say the same at more length, and a test holds the two together.

/** `ours` is the option that the advice is about, if there is one. */
const ADVICE: [names: string[], ours: string | undefined, advice: string][] = [
  [['windowMs', 'timeWindow', 'duration', 'ttl'], 'window', 'Use "window".'],
  [['max', 'points'], 'limit', 'Use "limit".'],
  [['keyGenerator', 'getTracker', 'generateKey'], 'key', 'Use "key".'],
  [['id'], 'key', 'Use "key", and "skip" for the requests for which it gave false.'],
  [['identifier'], 'name', 'Use "name".'],
  [
    ['handler', 'errorResponseBuilder', 'statusCode', 'status', 'throw'],
    'onLimited',
    'Use "onLimited" to write the reply.',
  ],
  [['retryAfter'], 'onLimited', 'Retry-After is always the true wait. Use "onLimited" to send another.'],
  [['skipIf', 'ignoreUserAgents'], 'skip', 'Use "skip", a function of the request.'],
  [['ipv6SubnetPrefix'], 'ipv6Subnet', 'Use "ipv6Subnet".'],
  [['throttlers'], undefined, 'Use "rules".'],
  [
    ['default'],
    undefined,
    `Write the rule itself, such as { limit: 5, window: '1m' }, or a list of named rules.`,
  ],
  [['errorMessage'], 'message', 'Use "message".'],
  [
    ['standardHeaders', 'enableDraftSpec', 'draft_polli_ratelimit_headers'],
    'headers',
    `Use "headers": 'ietf' or 'both'.`,
  ],
  [['legacyHeaders'], 'headers', `Use "headers": 'legacy' (the default), 'ietf', 'both' or false.`],
  [
    ['disableHeader', 'addHeaders', 'addHeadersOnExceeding', 'setHeaders'],
    'headers',
    'Use "headers": false to send none.',
  ],
  [['skipSuccessfulRequests'], 'count', `Use "count": 'failed'.`],
  [['skipFailedRequests'], 'count', `Use "count": 'successful'.`],
  [
    ['requestWasSuccessful'],
    'count',
    'Use "count" with a function of the status, true if the request counts.',
  ],
  [
    ['passOnStoreError', 'skipOnError'],
    'onStoreError',
    `Use "onStoreError": 'allow' for true, or 'refuse' for false. The default keeps limiting in memory.`,
  ],
  [
    ['allowList', 'whitelist'],
    'skip',
    'Use "skip" for a function, or the limiter\'s "exempt" for addresses.',
  ],
  [
    ['blacklist'],
    'deny',
    'Use "deny" for addresses. For a function, answer 403 in a middleware of your own.',
  ],
  [
    ['exponentialBackoff'],
    'lockout',
    `Use "lockout" with a list, such as ['1m', '2m', '4m'], and "count": () => true.`,
  ],
  [
    ['ban', 'blockDuration', 'continueExceeding'],
    'blockFor',
    'Use "blockFor", which refuses a client that passed the limit for a fixed time.',
  ],
  [
    ['redis', 'db', 'driver', 'storage'],
    'store',
    'Use "store": redisStore({ client }), or leave it out to count in memory.',
  ],
  [['nameSpace', 'namespace'], 'store', 'Use "store": redisStore({ client, prefix }).'],
  [['cache'], 'store', 'Use "store": memoryStore({ maxKeys }).'],
  [['groupId'], undefined, 'Use one of the plugin\'s "rules", with "match" on the paths of the group.'],
  [
    ['global'],
    undefined,
    'Give the plugin "rules": [] to limit only the routes that have a config of their own.',
  ],
  [
    ['onExceeding', 'onExceeded', 'onBanReach', 'onLimitReached'],
    undefined,
    `Use limiter.on('decision', listener).`,
  ],
  [['logger'], undefined, `Use limiter.on('warning', listener).`],
  [
    ['validate'],
    undefined,
    `Options are always checked. To take the warnings, use limiter.on('warning', listener).`,
  ],
  [['requestPropertyName'], undefined, 'The decision is always at "rateLimit".'],
];

/** Where an option of ours belongs, for those that a peer also takes for a route, or that the advice names. */
const HOMES: [names: string[], home: string][] = [
  [
    ['store', 'ipv6Subnet', 'exempt', 'deny'],
    "the options of rateLimit, RateLimitModule or createLimiter, not in a rule or a route's config",
  ],
  [['skip'], 'the options, beside "rules"'],
  [['headers', 'message', 'onLimited'], 'the options of rateLimit, not in a rule or createLimiter'],
  [['hook', 'afterHooks'], 'the options of the Fastify plugin, for all of its routes'],
];

function homeOf(option: string): string | undefined {
  const home = HOMES.find(([names]) => names.includes(option))?.[1];
  return home && `"${option}" goes in ${home}.`;
}

/**
 * What to write in place of an option of another limiter, where the valid options are `names`.
 */
export function peerAdvice(given: string, names: readonly string[]): string | undefined {
  const [, ours, advice] = ADVICE.find(([theirs]) => theirs.includes(given)) ?? [];
  if (ours !== undefined && names.includes(ours)) return advice;
  // Suggest our option for a peer's option only inside a rule.
  if (!names.includes('algorithm')) return undefined;
  if (advice === undefined) return homeOf(given);
  return ours === undefined ? advice : `${advice} ${homeOf(ours)}`;
}
