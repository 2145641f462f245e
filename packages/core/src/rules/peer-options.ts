const ADVICE: [names: string[], advice: string][] = [
  [['windowMs', 'timeWindow', 'duration'], 'Use "window".'],
  [['max', 'points'], 'Use "limit".'],
  [['keyGenerator', 'id'], 'Use "key".'],
  [
    ['handler', 'errorResponseBuilder', 'statusCode', 'status', 'throw'],
    'Use "onLimited" to write the reply.',
  ],
  [['errorMessage'], 'Use "message".'],
  [['standardHeaders', 'enableDraftSpec'], `Use "headers": 'ietf' or 'both'.`],
  [['legacyHeaders', 'disableHeader', 'addHeaders', 'addHeadersOnExceeding'], 'Use "headers".'],
  [['skipSuccessfulRequests'], `Use "count": 'failed'.`],
  [['skipFailedRequests'], `Use "count": 'successful'.`],
  [['requestWasSuccessful'], 'Use "count" with a function of the status.'],
  [['passOnStoreError', 'skipOnError'], 'Use "onStoreError".'],
  [['allowList', 'whitelist'], 'Use "exempt" for addresses, or "skip" for a function.'],
  [['blacklist'], 'Use "deny".'],
  [['ban', 'blockDuration', 'continueExceeding', 'exponentialBackoff'], 'Use "blockFor".'],
  [['redis', 'db', 'driver'], 'Use "store": redisStore({ client }), or leave it out to count in memory.'],
  [['nameSpace', 'namespace'], 'Use "store": redisStore({ client, prefix }).'],
  [['cache'], 'Use "store": memoryStore({ maxKeys }).'],
  [['identifier'], 'Use "name".'],
  [['groupId'], 'Use one rule with "match" on the paths of the group.'],
  [['global'], 'Use "rules": [] to limit only the routes that have a config of their own.'],
  [['onExceeding', 'onExceeded', 'onBanReach', 'onLimitReached'], `Use limiter.on('decision', listener).`],
  [['validate', 'logger'], `Use limiter.on('warning', listener).`],
  [['requestPropertyName'], 'The decision is always at "rateLimit".'],
];

/** What to write here in place of an option of express-rate-limit, @fastify/rate-limit or koa-ratelimit. */
export const PEER_OPTIONS: ReadonlyMap<string, string> = new Map(
  ADVICE.flatMap(([names, advice]) => names.map((name) => [name, advice] as const)),
);
