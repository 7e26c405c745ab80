import { planFacades } from '../../src/surfaces/facades/plan.js';
import type { Agent } from './agent.js';

export interface Wish {
  name: string;
  effect: 'read' | 'write' | 'destructive';
  input?: object;
  inputs?: object[];
  dry_run?: boolean;
  _confirm?: string;
}

interface Way {
  settings: object;
  /** The tool call that runs an ability this way. */
  toolCall(wish: Wish, agent: Agent): [tool: string, args: object];
}

const byRunTool: Way['toolCall'] = ({ effect, ...args }) => [`run_${effect}_ability`, args];
const byOwnTool: Way['toolCall'] = ({ name, effect, input, ...options }) => [
  name.replace('/', '__'),
  { ...input, ...options },
];
const ONE_FACADE = { all: ['*'] };

/** Every way in which an agent can run an ability. */
export const WAYS: Record<string, Way> = {
  search: { settings: {}, toolCall: byRunTool },
  pinned: { settings: { pin: '*' }, toolCall: byOwnTool },
  direct: { settings: { surface: 'direct' }, toolCall: byOwnTool },
  toolsets: { settings: { surface: 'toolsets' }, toolCall: byRunTool },
  facades: {
    settings: { surface: 'facades', facades: ONE_FACADE },
    toolCall({ name, effect, ...args }, { adapter }) {
      // Planned over hidden abilities too, as an agent would guess them.
      const { abilities } = adapter.session().site().catalog.snapshot;
      const actions = planFacades(abilities, ONE_FACADE, 0).flatMap((facade) => facade.actions);
      const { resource, action } = actions.find(({ ability }) => ability.name === name);
      return [`all_${effect}`, { resource, action, ...args }];
    },
  },
  code: {
    settings: { surface: 'code' },
    toolCall: ({ name, input = {}, inputs, dry_run, _confirm }) => [
      'execute',
      {
        code: `return abilities.run(${JSON.stringify(name)}, ${JSON.stringify(input)}, ${JSON.stringify({ inputs, dry_run })})`,
        _confirm,
      },
    ],
  },
  'mcp-adapter': {
    settings: { surface: 'mcp-adapter' },
    toolCall: ({ name, effect, input = {}, ...options }) => [
      'mcp-adapter-execute-ability',
      { ability_name: name, parameters: input, ...options },
    ],
  },
};

export async function runBy(way: Way, agent: Agent, wish: Wish) {
  const { body, isError } = await agent.call(...way.toolCall(wish, agent));
  return { isError, error: body.error, result: body.result ?? body.data, change: body.change };
}
