import * as z from 'zod';
import { CONFIRM } from '../../calls/arguments.js';
import type { CallContext } from '../../calls/call.js';
import { lowestAllow } from '../../policy/filters.js';
import { continueResult, shapeResult } from '../../results/shape.js';
import { AdapterError } from '../../util/errors.js';
import { groupList } from '../common/groups.js';
import { HINTS, ownTool } from '../common/own-tool.js';
import { text } from '../common/parameters.js';
import type { SurfaceSession } from '../session.js';
import type { Surface, SurfaceContext, Tool, ToolOutput } from '../surface.js';
import { Script, type ScriptRequest } from './script.js';

const MAX_CODE_LENGTH = 1_000_000;
const MAX_CHANGES_SHOWN = 20;
const SHAPING = { hint: 'For the rest, call search with cursor. Better: return less.' };

const SEARCH = `Run JavaScript over the catalogue of this WordPress site's abilities. You get only what it returns.
await abilities.search(query): the best [{name, summary, effect, input}]
await abilities.list(): all [{name, summary, effect, group}]
await abilities.describe(name): guidance and schema
await abilities.types(...names): TypeScript for their inputs and results`;

const EXECUTE = `Run JavaScript that works on the site. You get only what it returns, so loop and filter here.
await abilities.run(name, input) gives the whole result, or throws {code, message}. What search has is here too.
A write takes a third argument: {inputs: [...]} for many items in one change, {dry_run: true} to change nothing.
There is no network and no timer. If it stops half-way, the error lists the writes that were made.`;

const code = () => z.string().max(MAX_CODE_LENGTH).describe('The body of an async function');

/** Two tools that take JavaScript, so that many calls and large results cost the model one short exchange. */
export function codeSurface({ session, opening }: SurfaceContext): Surface {
  const groups = groupList(opening, 170);
  const search = ownTool(session, {
    name: 'search',
    description: groups ? `${SEARCH}\nGroups: ${groups}.` : SEARCH,
    annotations: HINTS.read,
    parameters: {
      code: code().optional(),
      cursor: text().optional().describe('Reads on in a result that was cut'),
    },
    call({ code, cursor, site }, context) {
      if (cursor) return continueResult(session, cursor, SHAPING);
      if (!code) throw new AdapterError('invalid_arguments', 'code: give the body of an async function');
      return runScript(
        session,
        { code, site, ceiling: { effect: 'read', hint: () => 'Use execute.' } },
        context,
      );
    },
  });
  return {
    usage: 'Find abilities with search, then call them from a script with execute.',
    tools: () => [search, executeTool(session)],
  };
}

function executeTool(session: SurfaceSession): Tool {
  return ownTool(session, {
    name: 'execute',
    description: EXECUTE,
    annotations: HINTS[lowestAllow(session.settings.layers)],
    parameters: { code: code(), [CONFIRM]: text().optional().describe('From a confirmation_required error') },
    call: ({ code, site, [CONFIRM]: confirm }, context) =>
      runScript(session, { code, site, confirm }, context),
  });
}

async function runScript(
  session: SurfaceSession,
  request: ScriptRequest,
  context: CallContext,
): Promise<ToolOutput> {
  const site = session.site(request.site);
  const body = request.code.replace(/^\s*```\w*\n([\s\S]*)```\s*$/, '$1');
  const script = new Script(session, { ...request, code: body }, context);
  const value = await script.run();
  if (value === null && body.includes('console.')) script.warnings.add('Logs are not kept. Use return.');
  const { changes } = script;
  const made = changes.length > 1 ? { changes: changes.slice(-MAX_CHANGES_SHOWN) } : { change: changes[0] };
  return shapeResult(session, { site, value, warnings: [...script.warnings].slice(0, 3), ...made }, SHAPING);
}
