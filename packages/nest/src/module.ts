import {
  type BeforeApplicationShutdown,
  type CanActivate,
  type ConfigurableModuleAsyncOptions,
  type DynamicModule,
  Inject,
  Module,
  type OnApplicationShutdown,
  type OnModuleInit,
  type Provider,
} from '@nestjs/common';
import {
  APP_GUARD,
  ApplicationConfig,
  DiscoveryModule,
  DiscoveryService,
  HttpAdapterHost,
} from '@nestjs/core';
import * as z from 'zod/mini';
import { type AttrName, type Attrs, RateLimiterError } from 'rate-limiter-core';
import { callback, fields, validate } from 'rate-limiter-core/options';
import { createHttpLimiter } from 'rate-limiter-limiter';
import { classesOf, graphqlOptionsOf } from './discovery';
import { replies } from './graphql/context';
import { ResolverInterceptor } from './graphql/interceptor';
import { RateLimitGuard } from './guard';
import { HandlerLimiters } from './handler-limiters';
import { addLastGuard } from './last-guard';
import {
  HANDLER_LIMITERS,
  IMPORTED,
  LIMITER,
  OPTIONS,
  type PlatformObject,
  type RateLimitOptions,
} from './options';
import { PLATFORMS } from './platforms';
import { setUpFaults } from './set-up-faults';

type AsyncOptions<Options> = Pick<ConfigurableModuleAsyncOptions<RateLimitOptions>, 'imports' | 'inject'> &
  Required<Pick<ConfigurableModuleAsyncOptions<Options>, 'useFactory'>> &
  Pick<RateLimitOptions, 'global'>;

const ownShape = { global: z.optional(z.boolean('must be true or false')) };
const list = z.optional(z.array(z.unknown(), 'must be a list'));
const asyncSchema = fields({ useFactory: callback(), inject: list, imports: list, ...ownShape });

/** The apps that have the module. */
const configured = new WeakSet<ApplicationConfig>();

function checkUse(options: unknown, config: ApplicationConfig): void {
  if (Array.isArray(options))
    throw new RateLimiterError(
      'INVALID_OPTION',
      'RateLimitModule takes a list of rules as { rules: [rule, rule] }.',
    );
  if (configured.has(config)) {
    const message =
      'RateLimitModule is set up twice, so @InjectLimiter() and RateLimitGuard would reach only one of its limiters. Import it once, in the root module, with a list of "rules".';
    throw new RateLimiterError('INVALID_OPTION', message);
  }
  configured.add(config);
}

function createLimiters(
  options: RateLimitOptions,
  discovery: DiscoveryService,
  config: ApplicationConfig,
  global: boolean | undefined,
): HandlerLimiters {
  checkUse(options, config);
  const main = createHttpLimiter(PLATFORMS[0]!, options, ownShape);
  // This lets the limiter take any platform's request as a subject.
  for (const platform of PLATFORMS.slice(1)) main.in(platform);
  const limiters = new HandlerLimiters(main, options.global ?? global ?? true);
  const { served } = classesOf(discovery);
  try {
    for (const type of served) limiters.add(type);
  } catch (error) {
    if (options.limiter === undefined) void main.limiter.close();
    throw error;
  }
  if (limiters.isGlobal) served.forEach(addLastGuard);
  // An interceptor slows every handler, so an app without GraphQL gets none.
  if (graphqlOptionsOf(discovery).length > 0) config.addGlobalInterceptor(new ResolverInterceptor());
  return limiters;
}

class Lifecycle implements OnModuleInit, BeforeApplicationShutdown, OnApplicationShutdown {
  constructor(
    @Inject(OPTIONS) private readonly options: RateLimitOptions,
    @Inject(HANDLER_LIMITERS) private readonly limiters: HandlerLimiters,
    @Inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @Inject(ApplicationConfig) private readonly config: ApplicationConfig,
    @Inject(HttpAdapterHost) private readonly host: HttpAdapterHost,
  ) {}

  async onModuleInit(): Promise<void> {
    const {
      discovery,
      host: { httpAdapter },
    } = this;
    const faults = setUpFaults(discovery, this.config, this.limiters.isGlobal);
    // A worker may load controllers that it never serves.
    if (faults.length > 0 && httpAdapter) {
      await this.onApplicationShutdown();
      throw new RateLimiterError('INVALID_OPTION', faults.join(' '));
    }
    if (httpAdapter?.getType() !== 'fastify' || graphqlOptionsOf(discovery).length === 0) return;
    httpAdapter
      .getInstance<PlatformObject>()
      .addHook('onRequest', (request: object, reply: object, done: () => void) => {
        replies.set(request, reply);
        done();
      });
  }

  beforeApplicationShutdown(): void {
    this.limiters.main.admission?.close();
  }

  async onApplicationShutdown(): Promise<void> {
    if (this.options.limiter === undefined) await this.limiters.main.limiter.close();
  }
}

function moduleWith(
  options: Provider,
  global: boolean | undefined,
  imports: AsyncOptions<RateLimitOptions>['imports'] = [],
): DynamicModule {
  const globalGuard = (guard: RateLimitGuard, { isGlobal }: HandlerLimiters): CanActivate =>
    isGlobal ? guard : { canActivate: () => true };
  return {
    module: RateLimitModule,
    // Every module can then use the guard and inject the limiter.
    global: true,
    imports: [DiscoveryModule, ...imports],
    providers: [
      options,
      { provide: IMPORTED, useValue: true },
      {
        provide: HANDLER_LIMITERS,
        inject: [OPTIONS, DiscoveryService, ApplicationConfig],
        useFactory: (given: RateLimitOptions, discovery: DiscoveryService, config: ApplicationConfig) =>
          createLimiters(given, discovery, config, global),
      },
      {
        provide: LIMITER,
        inject: [HANDLER_LIMITERS],
        useFactory: ({ main }: HandlerLimiters) => main.limiter,
      },
      { provide: APP_GUARD, inject: [RateLimitGuard, HANDLER_LIMITERS], useFactory: globalGuard },
      RateLimitGuard,
      Lifecycle,
    ],
    exports: [IMPORTED, LIMITER, HANDLER_LIMITERS, RateLimitGuard],
  };
}

/** Import it once, in the root module. */
@Module({})
export class RateLimitModule {
  static forRoot<A extends object = Attrs, R = unknown, N extends AttrName<R> = never>(
    options: RateLimitOptions<A, R, N>,
  ): DynamicModule {
    // A factory, because Nest may serialise a module's values to tell modules apart, and a store is large.
    return moduleWith({ provide: OPTIONS, useFactory: () => options }, undefined);
  }

  static forRootAsync<A extends object = Attrs, R = unknown, N extends AttrName<R> = never>(
    options: AsyncOptions<RateLimitOptions<A, R, N>>,
  ): DynamicModule {
    validate(asyncSchema, options);
    const { imports, inject, useFactory, global } = options;
    return moduleWith({ provide: OPTIONS, inject: inject ?? [], useFactory }, global, imports);
  }
}
