import type { Client, Offered } from './client.js';
import { type Difference, differences, isLoss, isOnlyPassword, leftAfterUndo } from './compare.js';
import type { Database, Tables } from './database.js';
import type { Fault } from './faults.js';

export interface Trial {
  ability: Offered;
  args: { input: unknown } | { inputs: unknown[] };
  fault?: Fault;
}

export interface FalseClaim {
  claim: 'nothing was changed' | 'nothing was undone' | 'undone' | 'needs no confirmation';
  answer: string;
  rows: Difference[];
}

export interface Verdict {
  answer: string;
  wasSent: boolean;
  /** The adapter may now remember something that will be wrong once the database is put back. */
  needsRestart: boolean;
  changed: boolean;
  /** The rows that differ in the end. It is empty if the write was undone to an equal database. */
  left: Difference[];
  undoAnswer?: string;
  falseClaims: FalseClaim[];
}

const UNDO = { name: 'wp/undo-change', effect: 'write' };

/** Runs one write and its undo, and holds each answer to the database. */
export async function runTrial(
  database: Database,
  client: Client,
  before: Tables,
  trial: Trial,
): Promise<Verdict> {
  const faultIn = (phase: Fault['during']) => (trial.fault?.during === phase ? trial.fault : undefined);
  const { answer, wasConfirmed, wasSent } = await client.write(trial.ability, trial.args, faultIn('write'));
  // Some plugins store defaults while they answer a read. That is not the work of a write that was never sent.
  let now = wasSent ? await database.read() : before;
  const written = differences(before, now);
  const falseClaims: FalseClaim[] = [];
  const check = (claim: FalseClaim['claim'], { text }: { text: string }, rows: Difference[]) => {
    if (rows.length > 0) falseClaims.push({ claim, answer: text, rows });
  };
  if (saysNothingChanged(answer)) check('nothing was changed', answer, written);

  const change = answer.change ?? answer.error?.change;
  let left = written;
  let undoAnswer: string | undefined;
  // An undo that meets a fault is run again, as an agent would do.
  const undoFaults = faultIn('undo') ? [faultIn('undo'), undefined] : [undefined];
  for (const fault of change && written.length > 0 ? undoFaults : []) {
    const undo = await client.write(UNDO, { input: { change } }, fault);
    const previous = now;
    if (undo.wasSent) now = await database.read();
    // By design a password or a link to reset it is never brought back. That counts as undone only if the answer says so.
    const isTold = /random password|Passwords and keys stay/.test(undo.answer.text);
    left = leftAfterUndo(before, now).filter((row) => !(isTold && isOnlyPassword(row)));
    undoAnswer = undo.answer.text;
    if (saysNothingChanged(undo.answer)) check('nothing was undone', undo.answer, differences(previous, now));
    if (saysUndone(undo.answer)) check('undone', undo.answer, left);
    else if (fault) {
      const listed = await client.read('wp/list-changes', { change });
      const { undone_by, undoable, partly_undone } = listed.result ?? {};
      if (undone_by && !undoable && !partly_undone) check('undone', listed, left);
    }
    if (falseClaims.length > 0 || left.length === 0) break;
  }

  if (!answer.isError && !wasConfirmed) {
    const lost = new Set(written.filter(isLoss).map(({ table, key }) => `${table} ${key}`));
    const stillLost = left.filter((row) => isLoss(row) && lost.has(`${row.table} ${row.key}`));
    check('needs no confirmation', answer, stillLost);
  }
  // Only the undo of a built-in makes a deleted item again, and remembers its new id.
  const mayHaveNewIds = wasConfirmed && trial.ability.name.startsWith('wp/');
  const needsRestart = wasSent && Boolean(trial.fault || mayHaveNewIds || answer.error?.may_have_happened);
  const changed = written.length > 0;
  return { answer: answer.text, wasSent, needsRestart, changed, left, undoAnswer, falseClaims };
}

function saysNothingChanged({ error, result }): boolean {
  if (error)
    return /\bnothing (was|has been) (changed|sent|saved|stored|undone|uploaded)|no row of the database was changed/i.test(
      error.message,
    );
  return result?.total > 0 && result.done === 0 && !result.unknown;
}

function saysUndone({ error, result }): boolean {
  if (error) return /is as it was/.test(error.message);
  return result.undone > 0 && !result.not_undone?.length;
}
