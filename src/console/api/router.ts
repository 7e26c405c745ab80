import express, { type ErrorRequestHandler, type RequestHandler, Router } from 'express';
import { ConfigError } from '../../config/errors.js';
import { asToolError } from '../../surfaces/answer.js';
import { AdapterError, UsageError } from '../../util/errors.js';
import type { Workbench } from '../workbench.js';
import type { Endpoint } from './endpoint.js';
import { ACTIONS, READS } from './index.js';

const MAX_BODY_MEGABYTES = 32;

export function apiRouter(workbench: Workbench): Router {
  const serve =
    (handle: Endpoint, from: 'query' | 'body'): RequestHandler =>
    async (request, response) => {
      const left = new AbortController();
      response.once('close', () => response.writableEnded || left.abort());
      response.json(await handle(workbench, (request[from] ?? {}) as never, left.signal));
    };
  const router = Router().use(express.json({ limit: `${MAX_BODY_MEGABYTES}mb` }));
  for (const [name, read] of Object.entries(READS)) router.get(`/${name}`, serve(read, 'query'));
  for (const [name, action] of Object.entries(ACTIONS)) router.post(`/${name}`, serve(action, 'body'));
  return router.use(unknownRoute, answerFailure);
}

const unknownRoute: RequestHandler = () => {
  throw new AdapterError('route_not_found', 'The console has no such route.');
};

const answerFailure: ErrorRequestHandler = (thrown, _request, response, _next) => {
  const error = explain(thrown);
  const status = error.code === 'internal_error' ? 500 : error.code.endsWith('_not_found') ? 404 : 400;
  response.status(status).json({ error });
};

function explain(thrown: Error & { type?: string }): AdapterError {
  if (thrown.type === 'entity.too.large')
    return new UsageError(`The request is larger than the limit of ${MAX_BODY_MEGABYTES} MB.`);
  // The parser's own message quotes the body, which may hold a password.
  if (thrown.type === 'entity.parse.failed') return new UsageError('The request is not valid JSON.');
  return thrown instanceof ConfigError ? new UsageError(thrown.message) : asToolError(thrown);
}
