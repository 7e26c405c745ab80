import * as z from 'zod';
import { EFFECTS } from '../../catalog/ability.js';

export const AUDIT_VERSION = 2;

/** The outcome of a write from before it is sent until its end is recorded. */
export const UNKNOWN_OUTCOME = 'unknown';

const ADMISSIONS = ['allowed', 'confirmed', 'approved'] as const;

export const auditRecordSchema = z.looseObject({
  version: z
    .literal([1, AUDIT_VERSION])
    .describe('Version 2 added targets, change, action, message and the last three decisions'),
  id: z.string().describe('A write has two lines with one id: its intent, and later its outcome'),
  time: z.string().describe('When the call arrived, in ISO 8601'),
  site: z.string(),
  caller: z.string().describe('A keyed hash of the credential'),
  user: z.string().optional().describe('The WordPress login'),
  client: z.string(),
  ability: z.string(),
  server: z.string().optional().describe('The other MCP server that the ability belongs to'),
  effect: z.enum(EFFECTS).optional().describe('Absent if there is no such ability'),
  input: z.unknown().optional().describe('With secrets redacted and long values shortened'),
  targets: z
    .array(
      z.object({
        kind: z.string(),
        id: z.union([z.number(), z.string()]).optional(),
        title: z.string().optional(),
        link: z.string().optional(),
      }),
    )
    .optional()
    .describe('What a write was aimed at, created items included. Only the first 30 have a link'),
  change: z.string().optional().describe('The change that the write is part of'),
  decision: z
    .enum(['refused', ...ADMISSIONS, 'released', 'waiting', 'dry-run', 'decided'])
    .describe(
      'confirmed is by the agent, approved by a person, and waiting needs one of these. released ends a quarantine and decided is any other act of a person: neither is a call',
    ),
  action: z
    .string()
    .optional()
    .describe('What the person did, such as "approved a call" or "switched group wp-users off"'),
  outcome: z.string().describe('ok, unknown, or the code of the error'),
  message: z.string().optional().describe("The error's message"),
  fault: z
    .enum(['unreached', 'unanswered', 'timeout', 'crashed', 'refused'])
    .optional()
    .describe('How far a failed request got'),
  duration_ms: z.number().optional(),
});

export type AuditRecord = z.output<typeof auditRecordSchema>;

/** On whose word a call went ahead. */
export type Admission = (typeof ADMISSIONS)[number];

/** The call passed every check, and so went to its source. */
export function wasAdmitted({ decision }: AuditRecord): boolean {
  return ADMISSIONS.some((admission) => admission === decision);
}

export function isIntent({ outcome, duration_ms }: AuditRecord): boolean {
  return outcome === UNKNOWN_OUTCOME && duration_ms === undefined;
}

/** Skips what is no record, such as the half line that a killed process leaves. */
export function parseRecords(lines: readonly string[]): AuditRecord[] {
  return lines.flatMap((line) => {
    try {
      return [auditRecordSchema.parse(JSON.parse(line))];
    } catch {
      return [];
    }
  });
}
