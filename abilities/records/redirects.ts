import { unescape as decode } from 'node:querystring';
import type { ActivePack } from '../../src/packs/active.js';
import { fill } from '../../src/packs/fill.js';
import { AdapterError } from '../../src/util/errors.js';
import { valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { createStep, deleteStep, type PlannedStep } from '../../src/writes/plan.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { invalid } from '../support/refusal.js';
import { can, unlessMissing } from '../support/rest.js';

type Rules = NonNullable<ActivePack['redirects']>;

interface Details {
  readonly pluginId: unknown;
  /** As the plugin lists it. */
  readonly item: unknown;
}

const UPDATE = 'wp/update-content';
const MOST_HOPS = 5;

/** The redirects that moving a page makes, in whichever plugin a pack describes. One is known by its old path. */
export const REDIRECTS: RecordType<Details> = {
  name: 'redirect',
  label: 'redirect',
  access: { read: 'wp/get-content', create: UPDATE, delete: UPDATE },
  sending: { lock: 'redirects' },
  undo: { recreatable: true },
  async read(from, context) {
    const found = await findRedirect(String(from), context);
    if (found) return found;
    throw new AdapterError('redirect_not_found', `There is no redirect from ${from}.`);
  },
  async write({ action, before, fields }, context) {
    const rules = requireRules(context);
    await context.rest.request(
      action === 'delete' ? fill(rules.delete, { id: before?.details.pluginId }) : fill(rules.create, fields),
    );
    return action === 'delete' ? {} : { after: await REDIRECTS.read(String(fields.from), context) };
  },
};

/** Forwards the old address if it is broken, and removes a redirect that would lead visitors away from the new one. */
export async function redirectSteps(
  { from, to }: { readonly from: URL; readonly to: URL },
  isBroken: boolean,
  context: AbilityContext,
): Promise<PlannedStep[]> {
  if (!rulesIn(context)) return [];
  const found = await Promise.all([from, to].map((address) => findRedirect(pathOf(address), context))).catch(
    unlessMissing,
  );
  const [fromOld, fromNew] = found ?? [];
  return [
    ...(fromNew ? [deleteStep(fromNew)] : []),
    ...(found && isBroken && !fromOld ? [createStep(REDIRECTS, { from: pathOf(from), to: pathOf(to) })] : []),
  ];
}

/** Throws if a new redirect would be hidden by an earlier one, or would lead visitors round in a circle. */
export async function requireWorkingRedirect(
  from: string,
  to: string,
  isPlain: (item: unknown) => boolean,
  context: AbilityContext,
): Promise<void> {
  const { homeUrl } = context.site;
  const ownPath = (address: string) => {
    const url = URL.canParse(address, homeUrl) ? new URL(address, homeUrl) : undefined;
    return url?.origin === new URL(homeUrl).origin && !url.search ? pathOf(url) : undefined;
  };
  const redirectFrom = async (path: string | undefined) => {
    const found = path === undefined ? undefined : await findRedirect(path, context);
    return found && isPlain(found.details.item) ? found : undefined;
  };
  const start = ownPath(from);
  if (start === undefined || !rulesIn(context)) return;
  let path = ownPath(to);
  let [earlier, next] = await Promise.all([redirectFrom(start), redirectFrom(path)]);
  if (earlier)
    throw invalid(
      `${start} already redirects to ${earlier.fields.to}, so a second redirect would have no effect`,
      `Change the redirect with the id ${earlier.details.pluginId}.`,
    );
  for (let hop = 0; next && path !== start && hop < MOST_HOPS; hop++) {
    path = ownPath(String(next.fields.to));
    next = await redirectFrom(path);
  }
  if (path === start)
    throw invalid(
      `${to} leads back to ${start}, so visitors would reach neither`,
      'Remove that redirect first.',
    );
}

/** As people type it, which is how plugins store it. */
const pathOf = ({ pathname }: URL): string => decode(pathname);

function rulesIn(context: AbilityContext): Rules | undefined {
  const isUsable = (pack: ActivePack) =>
    pack.redirects && !context.caller.isPluginOff(pack) && can(context, pack.redirects.capability);
  return context.site.packs.findLast(isUsable)?.redirects;
}

function requireRules(context: AbilityContext): Rules {
  const rules = rulesIn(context);
  if (rules) return rules;
  throw new AdapterError(
    'ability_hidden',
    'The plugin that keeps redirects is not active, or is switched off.',
  );
}

async function findRedirect(
  from: string,
  context: AbilityContext,
): Promise<StoredRecord<Details> | undefined> {
  const { find, fields } = requireRules(context);
  const { body } = await context.rest.request(fill(find, { from }));
  const item = Object.values(valueAt(body, fields.items) ?? []).find(
    (each) => decode(String(valueAt(each, fields.from))) === from,
  );
  const details = { pluginId: valueAt(item, fields.id), item };
  return (
    item && {
      type: REDIRECTS,
      id: from,
      title: '',
      fields: { from, to: decode(String(valueAt(item, fields.to))) },
      details,
    }
  );
}
