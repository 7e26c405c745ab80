import { runInNewContext } from 'node:vm';
import { DEFAULTS } from '../../src/config/schema.js';
import { planFacades } from '../../src/surfaces/facades/plan.js';
import { type Agent, connectAgent } from '../support/agent.js';
import { facadeSaving } from '../support/facade-saving.js';
import { shopFiles } from '../support/shared.js';
import { openingTokens, tokens } from '../support/tokens.js';
import { startSite } from '../wordpress/site.js';
import { BULK_TASK, RESET, type Step, TASKS } from './surface-tasks.js';

type Call = Agent['call'];
/** Finds out what a model would have to, and gives the function that runs the step. */
type Prepare = (step: Step, call: Call, agent: Agent) => Promise<(input: object) => ReturnType<Call>>;

const abilityOf = ({ adapter }: Agent, name: string) => adapter.session().site().catalog.snapshot.get(name);
const ownTool = (name: string, call: Call) => (input: object) => call(name.replace('/', '__'), input);

const bySearch: Prepare = async ({ query, name }, call, agent) => {
  const { results } = await call('search_abilities', { query });
  if (!results.some((hit) => hit.name === name && hit.input))
    await call('describe_abilities', { names: [name] });
  return (input) => call(`run_${abilityOf(agent, name).effect}_ability`, { name, input });
};

const PREPARE: Record<string, Prepare> = {
  search: bySearch,
  async toolsets({ query, name }, call, agent) {
    const { text } = await call('set_context', { task: query });
    if (!text.includes(name)) await call('describe_abilities', { names: [name] });
    return (input) => call(`run_${abilityOf(agent, name).effect}_ability`, { name, input });
  },
  async facades(step, call, agent) {
    const { abilities } = await agent.adapter.session().view();
    for (const { domain, effect, actions } of planFacades(abilities, {}, DEFAULTS.maxTools)) {
      const { resource, action } = actions.find(({ ability }) => ability.name === step.name) ?? {};
      if (action) return (input) => call(`${domain}_${effect}`, { resource, action, input });
    }
    return bySearch(step, call, agent);
  },
  direct: async ({ name }, call) => ownTool(name, call),
  async 'mcp-adapter'({ name }, call) {
    await call('mcp-adapter-get-ability-info', { ability_name: name });
    return (parameters) => call('mcp-adapter-execute-ability', { ability_name: name, parameters });
  },
};

async function byCalls(surface: string, steps: Step[], call: Call, agent: Agent) {
  if (surface === 'mcp-adapter') await call('mcp-adapter-discover-abilities');
  const r = [];
  for (const step of steps) {
    const run = await PREPARE[surface](step, call, agent);
    for (const x of runInNewContext(step.each ?? '[0]', { r })) {
      const { result, data } = await run(structuredClone(runInNewContext(`(${step.input})`, { r, x })));
      r.push(result ?? data);
    }
  }
}

async function byScript(steps: Step[], call: Call) {
  const searches = steps.map(({ query }) => `(await abilities.search('${query}')).slice(0, 2)`);
  const { text } = await call('search', { code: `return [${searches.join(', ')}]` });
  const missed = steps.filter(({ name }) => !text.includes(name)).map(({ name }) => `'${name}'`);
  if (missed.length > 0) await call('search', { code: `return abilities.types(${missed})` });
  const lines = steps.map(
    ({ name, input, each }) =>
      `${each ? `for (const x of ${each}) ` : ''}r.push(await abilities.run('${name}', ${input}));`,
  );
  await call('execute', { code: `const r = []; ${lines.join(' ')} return r.at(-1);` });
}

/** Each task in a new conversation. `work` is what the task adds to the opening. */
async function costOf(site, surface: string, steps: Step[]) {
  const agent = await connectAgent({ site, settings: { surface, exclude: 'lab/*' } });
  const { tools, instructions } = await openingTokens(agent.client);
  const cost = { opening: tools + instructions, work: 0, calls: 0 };
  const call: Call = async (name, args = {}) => {
    const answer = await agent.call(name, args);
    if (answer.isError) throw new Error(`${surface}: ${answer.text}`);
    cost.work += tokens(args) + tokens(answer.text);
    cost.calls++;
    return answer;
  };
  try {
    await (surface === 'code' ? byScript(steps, call) : byCalls(surface, steps, call, agent));
    // Tools that were attached on the way are in the context too.
    cost.work += (await openingTokens(agent.client)).tools - tools;
    return cost;
  } finally {
    await agent.close();
  }
}

/** Prints the table of docs/surfaces.md. The tasks are scripted: no model chooses the calls. */
export default async function surfaces(sharedDir?: string) {
  const names = ['search', 'toolsets', 'facades', 'code', 'direct', 'mcp-adapter'];
  const site = await startSite({ extraAbilities: 200 });
  const costs = {};
  try {
    for (const [task, steps] of Object.entries(TASKS)) {
      costs[task] = {};
      for (const surface of names) {
        await site.php(RESET);
        costs[task][surface] = await costOf(site, surface, steps);
      }
    }
  } finally {
    await site.stop();
  }
  const row = (title: string, cell: (surface: string) => string) =>
    `| ${[title, ...names.map(cell)].join(' | ')} |`;
  const number = (value: number) => value.toLocaleString('en');
  const bulk = costs[BULK_TASK];
  console.log(row('', (surface) => `\`${surface}\``));
  console.log(row('Opening', (surface) => number(bulk[surface].opening)));
  for (const [task, cost] of Object.entries(costs)) {
    console.log(row(task, (surface) => `${number(cost[surface].work)} (${cost[surface].calls})`));
  }
  const total = ({ opening, work }) => opening + work;
  const saving = sharedDir && (await facadeSaving(shopFiles(sharedDir)));
  return [
    {
      name: 'The 40 drafts by code, over single calls',
      value: bulk.code.work / bulk.search.work,
      unit: '×',
      atMost: 0.1,
    },
    { name: 'The same, with the openings', value: total(bulk.code) / total(bulk.search), unit: '×' },
    ...(saving
      ? [
          {
            name: `Facades' cut, on ${saving.covered} abilities`,
            value: 100 * (1 - saving.facades / saving.direct),
            unit: '%',
            atLeast: 75,
          },
        ]
      : []),
  ];
}
