import * as z from 'zod';
import { csvHeader, csvRecord } from '../../calls/audit/csv.js';
import { auditFilter } from '../../calls/audit/filter.js';
import { EFFECTS } from '../../catalog/ability.js';
import { CLIENT, endpoint } from './endpoint.js';

const MOST_ON_SCREEN = 2000;

const filter = {
  ability: z.string().optional(),
  user: z.string().optional(),
  client: z.string().optional(),
  target: z.string().optional(),
  changes: z.coerce.boolean().optional(),
  effect: z.enum(EFFECTS).optional(),
  outcome: z.string().optional(),
  since: z.coerce.number().optional(),
};

/** Newest first. */
export const audit = endpoint(
  { ...filter, limit: z.coerce.number().int().min(1).max(MOST_ON_SCREEN) },
  async ({ recentCalls }, { limit, ...input }, signal) => {
    const records = await recentCalls.read(input, limit + 1, signal);
    return {
      records: records.slice(-limit).reverse(),
      more: records.length > limit,
      most: MOST_ON_SCREEN,
    };
  },
);

export const auditCsv = endpoint(filter, async ({ adapter }, input) => {
  const { records } = await adapter.services.audit.calls(auditFilter(input), Number.POSITIVE_INFINITY);
  return { csv: `${[csvHeader(), ...records.map(csvRecord)].join('\n')}\n` };
});

export const health = endpoint({}, async ({ adapter }) => {
  const { health } = adapter.services;
  return { abilities: await health.report(), degraded: health.degradedSites() };
});

export const release = endpoint({ site: z.string(), ability: z.string() }, async ({ adapter }, input) => {
  await adapter.services.health.release(input.ability, input.site, CLIENT);
  return {};
});
