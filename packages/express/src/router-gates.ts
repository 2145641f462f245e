import type { Application, NextFunction, Request, Response } from 'express';
import { MethodWatch } from 'rate-limiter-http';

// Express has no hook between two middleware, and a store may answer later. So once an app has changed a request's
// method, each layer of its routers first asks whether the limiters must see the request again. No other app is touched.

type Run = (req: Request, res: Response, next: NextFunction) => void;

interface Layer {
  readonly handle?: Router;
  readonly route?: Router;
  /** Express 4. */
  handle_request?: Run;
  /** Express 5. */
  handleRequest?: Run;
}

interface Router {
  readonly stack?: unknown;
}

type App = Application & { parent?: App; _router?: Router };

const gated = new WeakSet<Layer>();

function gate(layer: Layer): void {
  const name = layer.handleRequest === undefined ? 'handle_request' : 'handleRequest';
  const run = layer[name]!.bind(layer);
  layer[name] = (req, res, next): void => {
    let passed;
    try {
      passed = MethodWatch.passAgain(req) ?? true;
    } catch (error) {
      return next(error);
    }
    if (passed === true) run(req, res, next);
    else if (passed !== false) passed.then((goOn) => goOn && run(req, res, next), next);
  };
  gated.add(layer);
}

function gateAll(router: Router | undefined, seen: Set<Router>): void {
  if (!Array.isArray(router?.stack) || seen.has(router)) return;
  seen.add(router);
  for (const layer of router.stack as Layer[]) {
    // A Connect app has a stack too, of another kind.
    if (!gated.has(layer) && (layer.handleRequest ?? layer.handle_request) !== undefined) gate(layer);
    gateAll(layer.route ?? layer.handle, seen);
  }
}

/** It walks the routers each time, since an app can add routes while it runs. */
export function gateRouters(req: Request): void {
  const seen = new Set<Router>();
  for (let app = req.app as App | undefined; app !== undefined; app = app.parent)
    gateAll(app._router ?? app.router, seen);
}
