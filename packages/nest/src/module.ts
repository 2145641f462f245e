import {
  type CanActivate,
  type ConfigurableModuleAsyncOptions,
  type DynamicModule,
  Inject,
  Module,
  type OnApplicationBootstrap,
  type OnApplicationShutdown,
  type Provider,
} from '@nestjs/common';
import { APP_GUARD, ApplicationConfig, DiscoveryModule, DiscoveryService } from '@nestjs/core';
import { RateLimiterError } from 'rate-limiter-core';
import { createHttpLimiter } from 'rate-limiter-core/internal';
import { z } from 'zod';
import { classesOf, setUpFaults } from './discovery';
import { ResolverInterceptor } from './graphql/interceptor';
import { RateLimitGuard } from './guard';
import { HandlerLimiters } from './handler-limiters';
import { HANDLER_LIMITERS, LIMITER, OPTIONS, type RateLimitOptions } from './options';
import { PLATFORMS } from './platforms';

type AsyncOptions = Pick<ConfigurableModuleAsyncOptions<RateLimitOptions>, 'imports' | 'inject'> &
  Required<Pick<ConfigurableModuleAsyncOptions<RateLimitOptions>, 'useFactory'>> &
  Pick<RateLimitOptions, 'global'>;

const ownShape = { global: z.boolean('must be true or false').optional() };

function createLimiters(
  options: RateLimitOptions,
  discovery: DiscoveryService,
  config: ApplicationConfig,
): HandlerLimiters {
  const main = createHttpLimiter(PLATFORMS[0]!, options, ownShape);
  // This lets the limiter take any platform's request as a subject.
  for (const platform of PLATFORMS.slice(1)) main.in(platform);
  const limiters = new HandlerLimiters(main);
  const { controllers, resolvers } = classesOf(discovery);
  try {
    for (const type of [...controllers, ...resolvers]) limiters.add(type);
  } catch (error) {
    if (options.limiter === undefined) void main.limiter.close();
    throw error;
  }
  // An interceptor slows every handler, so an app without GraphQL gets none.
  if (resolvers.length > 0) config.addGlobalInterceptor(new ResolverInterceptor());
  return limiters;
}

class Lifecycle implements OnApplicationBootstrap, OnApplicationShutdown {
  constructor(
    @Inject(OPTIONS) private readonly options: RateLimitOptions,
    @Inject(HANDLER_LIMITERS) private readonly limiters: HandlerLimiters,
    @Inject(DiscoveryService) private readonly discovery: DiscoveryService,
    @Inject(ApplicationConfig) private readonly config: ApplicationConfig,
  ) {}

  onApplicationBootstrap(): void {
    for (const fault of setUpFaults(classesOf(this.discovery), this.config))
      this.limiters.main.engine.events.warnAtStartUp('DECORATOR_NO_EFFECT', fault);
  }

  async onApplicationShutdown(): Promise<void> {
    if (this.options.limiter === undefined) await this.limiters.main.limiter.close();
  }
}

function moduleWith(options: Provider, global: boolean | undefined, imports: AsyncOptions['imports'] = []): DynamicModule {
  const globalGuard = (guard: RateLimitGuard, given: RateLimitOptions): CanActivate =>
    (given.global ?? global) === false ? { canActivate: () => true } : guard;
  return {
    module: RateLimitModule,
    // Every module can then use the guard and inject the limiter.
    global: true,
    imports: [DiscoveryModule, ...imports],
    providers: [
      options,
      { provide: HANDLER_LIMITERS, inject: [OPTIONS, DiscoveryService, ApplicationConfig], useFactory: createLimiters },
      { provide: LIMITER, inject: [HANDLER_LIMITERS], useFactory: ({ main }: HandlerLimiters) => main.limiter },
      { provide: APP_GUARD, inject: [RateLimitGuard, OPTIONS], useFactory: globalGuard },
      RateLimitGuard,
      Lifecycle,
    ],
    exports: [LIMITER, HANDLER_LIMITERS, RateLimitGuard],
  };
}

/** Import it once, in the root module. */
@Module({})
export class RateLimitModule {
  static forRoot(options: RateLimitOptions): DynamicModule {
    // A factory, because Nest may serialise a module's values to tell modules apart, and a store is large.
    return moduleWith({ provide: OPTIONS, useFactory: () => options }, undefined);
  }

  static forRootAsync({ imports, inject, useFactory, global }: AsyncOptions): DynamicModule {
    if (typeof useFactory !== 'function') {
      const message = 'forRootAsync needs "useFactory", a function that returns the options.';
      throw new RateLimiterError('MISSING_OPTION', message, { option: 'useFactory' });
    }
    return moduleWith({ provide: OPTIONS, inject: inject ?? [], useFactory }, global, imports);
  }
}
