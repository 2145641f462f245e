// What Next.js does differently from other servers of Web handlers.

type NextRequest = Request & { nextUrl?: { basePath: string; pathname: string } };

/** `redirect()` and `permanentRedirect()`; then `notFound()`, `forbidden()` and `unauthorized()`. */
const DIGEST = /^NEXT_REDIRECT;.*;(3\d\d);$|^NEXT_HTTP_ERROR_FALLBACK;(4\d\d)$/s;

/** The status that the client gets when a handler throws. */
export function statusOfThrown(error: unknown): number {
  const digest = (error as { digest?: unknown } | null | undefined)?.digest;
  const found = typeof digest === 'string' ? DIGEST.exec(digest) : null;
  return Number(found?.[1] ?? found?.[2] ?? 500);
}

/** The proxy file's URL has `basePath` and a route handler's has not, so both are read with it and without. */
export function pathsOf({ url, nextUrl }: NextRequest): string[] {
  if (nextUrl === undefined) return [url];
  // The build puts the value in place of this expression. Nothing else tells a route handler.
  const basePath = nextUrl.basePath || process.env.__NEXT_ROUTER_BASEPATH;
  return basePath ? [url, nextUrl.pathname, basePath + nextUrl.pathname] : [url];
}

/** Whether a proxy file has let the request go on to a route, whose status it never learns. */
export function goesOnToRoute(request: NextRequest, response: Response | undefined): boolean {
  if (request.nextUrl === undefined) return false;
  return (
    response === undefined ||
    response.headers.has('x-middleware-next') ||
    response.headers.has('x-middleware-rewrite')
  );
}
