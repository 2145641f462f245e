import { cpus } from 'node:os';
import { compileProbes } from './harness/compile';
import { algorithms } from './sections/algorithms';
import { expiry } from './sections/expiry';
import { lists } from './sections/lists';
import { memory } from './sections/memory';
import { middleware, MILLION, TEN_THOUSAND } from './sections/middleware';
import { overload } from './sections/overload';
import { overloadChart } from './sections/overload-chart';
import { overloadScenarios } from './sections/overload-scenarios';
import { overrides } from './sections/overrides';
import { cluster, redis } from './sections/redis';
import { regions } from './sections/regions';
import { replay } from './sections/replay';
import { hono, nestOn, requests } from './sections/requests';
import { service } from './sections/service';
import { sockets } from './sections/sockets';
import { mongodb, mysqlOn, postgres, sqlite } from './sections/sql';
import { stacked } from './sections/stacked';
import { startUp } from './sections/start-up';
import { stores } from './sections/stores';
import { waiting } from './sections/waiting';

/** Each section measures, then prints its own Markdown. */
const SECTIONS = new Map<string, () => Promise<void>>(
  Object.entries({
    middleware: middleware(TEN_THOUSAND),
    'middleware-million': middleware(MILLION),
    requests,
    'nest-express': nestOn('Express'),
    'nest-fastify': nestOn('Fastify'),
    hono,
    'start-up': startUp,
    memory,
    algorithms,
    stores,
    stacked,
    lists,
    overrides,
    expiry,
    waiting,
    sockets,
    service,
    redis,
    cluster,
    postgres,
    mysql: mysqlOn('mysql'),
    mariadb: mysqlOn('mariadb'),
    mongodb,
    sqlite,
    regions,
    replay,
    overload,
    'overload-scenarios': overloadScenarios,
    'overload-chart': overloadChart,
  }),
);
/** These rewrite a checked-in file, so they run only when they are named. */
const ON_REQUEST = ['overload-chart'];

const asked = process.argv.slice(2).filter((word) => word !== '--');
const unknown = asked.find((name) => !SECTIONS.has(name));
if (unknown !== undefined) {
  console.error(
    `No section is named ${JSON.stringify(unknown)}. Choose from: ${[...SECTIONS.keys()].join(', ')}.`,
  );
  process.exit(2);
}

await compileProbes();
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model ?? 'unknown CPU'}`);
for (const [name, section] of SECTIONS) {
  if (asked.length === 0 ? !ON_REQUEST.includes(name) : asked.includes(name)) await section();
}
console.log(`\nFinished in ${Math.round(process.uptime())} s.`);
