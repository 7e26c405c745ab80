import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Ability } from '../../catalog/ability.js';
import type { WithCopy } from '../../embedded/saved-state.js';
import { unpackZip } from '../../embedded/zip.js';
import { parseJson } from '../../schema/json.js';
import { asObject, asStrings } from '../../util/json.js';
import { PACKAGE_ROOT } from '../../util/optional.js';
import { oneLine, plural } from '../../util/text.js';
import { CHANGES_ROUTE, stepsIn } from '../../writes/recording.js';
import type { Location } from '../lint/model.js';
import type { PluginSite } from '../plugin/plugin-site.js';
import { tablesOf } from './edits.js';
import { ADMINISTRATOR, type Run } from './model.js';
import { callOf } from './request.js';
import type { Runner } from './runner.js';

/** Whether the companion's recording can take a write back. */
export interface Undo {
  readonly ability: string;
  /** After the undo the database was as before, and the write did nothing outside it. */
  readonly undoable: boolean;
  /** What stands in the way. */
  readonly reason?: string;
  readonly location?: Location | undefined;
}

const CHANGE = 'check';
/** Loads the companion, and compares the database with how it was before the first request with this header. */
const WITH_COMPANION = { 'x-checked-undo': '1' };

/** Puts the companion where class-run-recorder.php loads it from. */
export async function addCompanion({ wordpress: { contentDir } }: PluginSite): Promise<void> {
  const zip = join(PACKAGE_ROOT, 'dist/wp-abilities-companion.zip');
  await rename(await unpackZip(zip, join(contentDir, 'companion-zip')), join(contentDir, 'companion'));
}

/** Has the companion record a write and undo it. Our own comparison of the database judges the result. */
export function tryUndo(runner: Runner, state: WithCopy, ability: Ability, input: unknown): Promise<Undo> {
  const caller = runner.caller(ADMINISTRATOR);
  const call = callOf(ability, caller, input);
  const record = encodeURIComponent(JSON.stringify({ change: CHANGE, step: 0, ability: ability.name }));
  return state(async (copy) => {
    const headers = { ...call.headers, ...WITH_COMPANION, 'x-wp-abilities-record': record };
    const write = await runner.send(copy, { ...call, headers });
    const undo = await runner.send(copy, {
      caller,
      headers: WITH_COMPANION,
      request: () => ({ route: `${CHANGES_ROUTE}/${CHANGE}/undo`, method: 'POST', body: {} }),
    });
    const reason = obstaclesOf(write, undo).join(' ');
    if (!reason) return { ability: ability.name, undoable: true };
    const location = write.edits.find(({ row }) =>
      undo.edits.some((left) => left.row.table === row.table),
    )?.location;
    return { ability: ability.name, undoable: false, reason: oneLine(reason, 500), location };
  });
}

function obstaclesOf(write: Run, undo: Run): string[] {
  if (!write.admitted) return [`It did not run beside the companion: ${write.answer}`];
  if (undo.outcome !== 'ok') return [`The undo failed: ${undo.answer}`];
  // Only a run that was watched to its end knows its user.
  if (undo.userId === 0) return ['The database could not be compared after the undo.'];
  const { status, reason } = asObject(stepsIn(parseJson(undo.answer))[0]);
  const differs = undo.edits.length > 0;
  const statement = differs && status !== 'restored' && write.unusualStatement;
  return [
    ...(differs ? [...asStrings(reason), `After the undo, ${tablesOf(undo.edits)} still differed.`] : []),
    ...(statement ? [`It ran: ${oneLine(statement, 160)}`] : []),
    ...(!differs && status !== 'restored' && write.edits.length > 0 ? asStrings(reason) : []),
    ...(write.emails > 0 ? [`It sends ${plural(write.emails, 'email')}.`] : []),
    ...(write.hosts.length > 0 ? [`It sends a request to ${write.hosts[0]}.`] : []),
  ];
}
