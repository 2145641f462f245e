import { type CallHandler, type ExecutionContext, HttpException, type NestInterceptor } from '@nestjs/common';
import { type Observable, tap } from 'rxjs';
import { ResolverCall } from './resolver-call';

/** GraphQL answers 200 even when a resolver throws, so `count` needs the resolver's own result. */
export class ResolverInterceptor implements NestInterceptor {
  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const calls = ResolverCall.followed.get(context.getArgs());
    if (calls === undefined) return next.handle();
    for (const call of calls) call.started();
    const end = (status: number): void => calls.forEach((call) => void call.end(status));
    return next.handle().pipe(
      tap({
        complete: () => end(200),
        error: (error) => end(error instanceof HttpException ? error.getStatus() : 500),
      }),
    );
  }
}
