import * as z from 'zod';
import { CONFIRM, inputSignature } from '../../calls/arguments.js';
import { shortenedName } from '../../catalog/names.js';
import { AdapterError } from '../../util/errors.js';
import { HINTS, ownTool } from '../common/own-tool.js';
import { abilityInput, fields, text, writeOptions, writeRequest } from '../common/parameters.js';
import { ceilingOf, runAndShape } from '../common/run-tools.js';
import type { SurfaceSession } from '../session.js';
import type { Tool } from '../surface.js';
import { type Action, keyOf, singular } from './actions.js';
import type { Facade } from './plan.js';

const DESCRIPTION_ROOM = 1900;
const SIGNATURE_LENGTHS = { least: 40, most: 170 };

export function facadeTool(session: SurfaceSession, { domain, effect, actions }: Facade): Tool {
  const plain = `${domain}_${effect}`;
  const { maxNameLength } = session.settings;
  const choices = (key: 'resource' | 'action') =>
    z.string().meta({ enum: [...new Set(actions.map((action) => action[key]))] });
  return ownTool(session, {
    name:
      /^[a-z][a-z0-9-]*_[a-z]+$/.test(plain) && plain.length <= maxNameLength
        ? plain
        : shortenedName(plain, maxNameLength),
    description: `Each line is a resource, an action and its input.\n${actions.map((action) => lineOf(action, actions.length)).join('\n')}`,
    annotations: HINTS[effect],
    parameters: {
      resource: choices('resource'),
      action: choices('action'),
      input: abilityInput(),
      ...writeOptions(),
      fields: fields(),
      [CONFIRM]: text().optional(),
    },
    unlisted: effect === 'read' ? [CONFIRM, 'inputs', 'dry_run'] : ['fields'],
    call({ resource, action, input, fields, site, [CONFIRM]: confirm, ...options }, context) {
      const { name } = choose(actions, resource, action).ability;
      return runAndShape(
        session,
        { name, input, ...writeRequest(options), site, confirm, ceiling: ceilingOf(effect) },
        context,
        fields,
      );
    },
  });
}

function lineOf(action: Action, lines: number): string {
  const room = Math.floor(DESCRIPTION_ROOM / lines) - keyOf(action).length - 2;
  return `${keyOf(action)} ${inputSignature(action.ability, Math.max(SIGNATURE_LENGTHS.least, Math.min(SIGNATURE_LENGTHS.most, room)))}`;
}

function choose(actions: readonly Action[], resource: string, action: string): Action {
  const tidy = (text: string) => text.trim().toLowerCase();
  const spellings = [
    keyOf({ resource, action }),
    keyOf({ resource: singular(tidy(resource)), action: tidy(action) }),
  ];
  const [found] = spellings.flatMap((key) => actions.filter((each) => keyOf(each) === key));
  if (found) return found;
  throw new AdapterError('invalid_arguments', 'This tool has no such action on that resource.', {
    hint: `It has: ${actions.map(keyOf).join(', ')}. For others, use search_abilities.`,
  });
}
