import * as z from 'zod';
import { EFFECTS } from '../../catalog/ability.js';

export const AUDIT_VERSION = 1;

/** The outcome of a write from before it is sent until its end is recorded. */
export const UNKNOWN_OUTCOME = 'unknown';

export const auditRecordSchema = z.looseObject({
  version: z.literal(AUDIT_VERSION),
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
  decision: z
    .enum(['refused', 'allowed', 'confirmed', 'approved', 'released'])
    .describe('confirmed is by the agent, approved by a person; released ends a quarantine and is no call'),
  outcome: z.string().describe('ok, unknown, or the code of the error'),
  fault: z
    .enum(['unreached', 'unanswered', 'timeout', 'crashed', 'refused'])
    .optional()
    .describe('How far a failed request got'),
  duration_ms: z.number().optional(),
});

export type AuditRecord = z.output<typeof auditRecordSchema>;

/** On whose word a call went ahead. */
export type Admission = Exclude<AuditRecord['decision'], 'refused' | 'released'>;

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
