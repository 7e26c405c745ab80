import { Router } from 'express';
import type { Store } from '../../store/store.js';
import { messageOf } from '../../util/errors.js';
import { digestOf } from '../auth/digest.js';
import type { Metrics } from './prometheus.js';
import type { Traffic } from './traffic.js';

export interface ProbeParts {
  readonly store: Store;
  readonly traffic: Traffic;
  readonly metrics: Metrics;
  readonly metricsToken: string | undefined;
}

/** For supervisors and monitors. They come by IP address, so the Host header is not checked here. */
export function probes({ store, traffic, metrics, metricsToken }: ProbeParts): Router {
  return Router()
    .get('/healthz', (_request, response) => void response.json({ status: 'ok' }))
    .get('/readyz', async (_request, response) => {
      // No site is asked: one that is down must not take the instance out of service for the others.
      const reason = traffic.isDraining
        ? 'It is shutting down.'
        : await store.get('probes/ready').then(() => undefined, messageOf);
      response.status(reason ? 503 : 200).json({ status: reason ? 'unavailable' : 'ok', reason });
    })
    .get('/metrics', async ({ headers: { authorization = '' } }, response) => {
      if (metricsToken && digestOf(authorization) !== digestOf(`Bearer ${metricsToken}`))
        return void response.status(401).set('www-authenticate', 'Bearer').end();
      response.type(metrics.registry.contentType).send(await metrics.registry.metrics());
    });
}
