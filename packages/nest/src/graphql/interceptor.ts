import { type CallHandler, type ExecutionContext, HttpException, type NestInterceptor } from '@nestjs/common';
import { type Observable, tap } from 'rxjs';
import { ResolverCall } from './resolver-call';

const INFO_ARGUMENT = 3;

/** GraphQL answers 200 even when a resolver throws, so `count` needs the resolver's own result. */
export class ResolverInterceptor implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const call = ResolverCall.followed.get(context.getArgByIndex<object>(INFO_ARGUMENT));
    if (call === undefined) return next.handle();
    call.started();
    return next.handle().pipe(
      tap({
        complete: () => void call.end(200),
        error: (error) => void call.end(error instanceof HttpException ? error.getStatus() : 500),
      }),
    );
  }
}
