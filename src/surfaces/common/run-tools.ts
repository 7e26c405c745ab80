import { CONFIRM } from '../../calls/arguments.js';
import type { CallContext, CallRequest } from '../../calls/call.js';
import { EFFECTS, type Effect, exceeds } from '../../catalog/ability.js';
import { lowestAllow } from '../../policy/filters.js';
import { continueResult, shapeResult } from '../../results/shape.js';
import { AdapterError } from '../../util/errors.js';
import type { SurfaceSession } from '../session.js';
import type { Tool, ToolOutput } from '../surface.js';
import { HINTS, ownTool } from './own-tool.js';
import {
  abilityInput,
  abilityName,
  fields,
  manyInputs,
  text,
  writeOptions,
  writeRequest,
} from './parameters.js';

export const runToolName = (effect: Effect): string => `run_${effect}_ability`;

const READ_ON = `For the rest, call ${runToolName('read')} with cursor. Add fields to get less.`;

/** One tool for each effect that is allowed, so that a client's "always allow" never covers a higher one. */
export function runTools(session: SurfaceSession): Tool[] {
  const allowed = EFFECTS.filter((effect) => !exceeds(effect, lowestAllow(session.settings.layers)));
  return allowed.map((effect) => (effect === 'read' ? readTool(session) : writeTool(session, effect)));
}

export function readTool(session: SurfaceSession): Tool {
  return ownTool(session, {
    name: runToolName('read'),
    description: 'Run an ability whose effect is read, or read on in a result that was cut.',
    annotations: HINTS.read,
    parameters: {
      name: abilityName().optional(),
      input: abilityInput(),
      inputs: manyInputs(),
      fields: fields().describe('Keep only these dotted paths of the result'),
      cursor: text().optional().describe("A result's next_cursor; nothing is run again"),
      [CONFIRM]: text().optional(),
    },
    unlisted: [CONFIRM],
    call: ({ name, input, inputs, site, fields, cursor }, context) => {
      if (cursor) return continueResult(session, cursor, { fields, hint: READ_ON });
      if (!name) throw new AdapterError('invalid_arguments', 'name: give the ability to run, or a cursor');
      return runAndShape(
        session,
        { name, input, ...writeRequest({ inputs }), site, ceiling: ceilingOf('read') },
        context,
        fields,
      );
    },
  });
}

function writeTool(session: SurfaceSession, effect: Effect): Tool {
  return ownTool(session, {
    name: runToolName(effect),
    description:
      effect === 'write'
        ? 'Run an ability whose effect is write: it changes the site and destroys nothing.'
        : 'Run an ability whose effect is destructive: it deletes, or is hard to undo.',
    annotations: HINTS[effect],
    parameters: {
      name: abilityName(),
      input: abilityInput(),
      ...writeOptions(),
      fields: fields(),
      [CONFIRM]: text().optional().describe('From a confirmation_required error'),
    },
    call: ({ name, input, site, fields, [CONFIRM]: confirm, ...options }, context) =>
      runAndShape(
        session,
        { name, input, ...writeRequest(options), site, confirm, ceiling: ceilingOf(effect) },
        context,
        fields,
      ),
  });
}

export function ceilingOf(effect: Effect): CallRequest['ceiling'] {
  return { effect, hint: (needed) => `Use ${runToolName(needed)}.` };
}

export async function runAndShape(
  session: SurfaceSession,
  request: CallRequest,
  context: CallContext,
  fields?: readonly string[],
): Promise<ToolOutput> {
  return shapeResult(session, await session.runCall({ ...request, fields }, context), {
    fields,
    hint: READ_ON,
  });
}
