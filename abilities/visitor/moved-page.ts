import { asStrings } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import {
  changesNothing,
  type FollowUp,
  type Plan,
  type PlannedStep,
  type StepOutcome,
  updateStep,
} from '../../src/writes/plan.js';
import { failuresOf } from '../../src/writes/result.js';
import { formatOf } from '../documents/formats.js';
import { ITEMS_ROUTE, MENU_ITEMS } from '../records/menus.js';
import { postRecords, queryPosts } from '../records/posts/index.js';
import { redirectSteps } from '../records/redirects.js';
import { fetchAll } from '../support/paging.js';
import { unlessMissing } from '../support/rest.js';
import type { SiteModel } from '../support/site-model.js';
import { mayRead } from '../support/type-groups.js';
import { visitUncached } from './fresh-copy.js';

const NAVIGATION = 'wp_navigation';

/** A live page's address before and after a write. */
interface Move {
  readonly from: URL;
  readonly to: URL;
}

/** If a step has given a live page or a term's archive a new address, what keeps the page in reach. */
export function afterMove(outcome: StepOutcome | undefined, model: SiteModel): FollowUp | undefined {
  const records = [outcome?.before, outcome?.after];
  const [from, to] = records.map((record) => new URL(record?.link ?? 'about:blank')) as [URL, URL];
  if (
    from.pathname === to.pathname ||
    records.some((record) => (record?.fields.status ?? 'publish') !== 'publish')
  )
    return undefined;
  return {
    planner: (context) => planAfterMove({ from, to }, model, context),
    ifNotDone: `The old address ${from.pathname} may now be a 404, and links to it in menus could not be updated.`,
  };
}

/** Updates the menus' links to the page, and redirects its old address. */
async function planAfterMove(move: Move, model: SiteModel, context: AbilityContext): Promise<Plan> {
  const [links, fate] = await Promise.all([menuSteps(move, model, context), fateOfOldAddress(move, context)]);
  const isBroken = fate !== undefined;
  const redirects = await redirectSteps(move, isBroken, context);
  return {
    steps: [...(links ?? []), ...redirects],
    independent: true,
    delegated: true,
    result(outcomes) {
      const isDone = (step: PlannedStep) =>
        outcomes.some((each) => each.step.fields === step.fields && each.status === 'done');
      const isRedirected = redirects.some((step) => step.action === 'create' && isDone(step));
      const old = move.from.pathname;
      const notes = [
        isRedirected && `The old address ${old} now redirects to it.`,
        isBroken &&
          !isRedirected &&
          `The old address ${old} ${fate}. A redirect plugin can forward it, and wp/replace-text can update links in the content.`,
        links?.some(isDone) && 'The links to it in menus have the new address.',
        !links && 'This caller may not change menus, so a link in one may still have the old address.',
        ...failuresOf(outcomes),
      ];
      return { note: asStrings(notes).join(' ') };
    },
  };
}

/** Undefined if it still leads to the page. WordPress itself redirects a post's old slug, and not a page's. */
async function fateOfOldAddress({ from, to }: Move, context: AbilityContext): Promise<string | undefined> {
  const page = await visitUncached(from.href, await context.web()).catch(() => undefined);
  if (page?.status === 200)
    return new URL(page.url).pathname === to.pathname ? undefined : 'now leads to another page';
  return page?.status === 404 ? 'is now a 404' : 'could not be opened, and is probably a 404 now';
}

/** Undefined if the caller may not change the menus. A classic menu's link to a page follows the page by itself. */
async function menuSteps(
  move: Move,
  model: SiteModel,
  context: AbilityContext,
): Promise<PlannedStep[] | undefined> {
  if (!mayRead(MENU_ITEMS, context) || !context.caller.mayUse('wp/save-menu-item')) return undefined;
  const hasNavigations =
    model.postTypes.some(({ slug }) => slug === NAVIGATION) &&
    mayRead(postRecords(model, NAVIGATION), context);
  const [items, navigations] = await context.once('all menus', () =>
    Promise.all([
      fetchAll(context.rest, MENU_ITEMS.shape, ITEMS_ROUTE, {}).catch(unlessMissing),
      hasNavigations ? queryPosts(model, NAVIGATION, {}, context) : [],
    ]),
  );
  const ofItems = (items?.items ?? [])
    .filter(({ type }) => type === 'custom')
    .map((item) => updateStep(MENU_ITEMS.toRecord(item), { url: moved(String(item.url), move) }));
  const ofNavigations = navigations.map(async (navigation) => {
    const document = await formatOf(navigation).parse(navigation);
    document.rewriteTexts?.((value, kind) => (kind === 'address' ? moved(value, move) : value));
    return updateStep(navigation, document.serialize());
  });
  return [...ofItems, ...(await Promise.all(ofNavigations))].filter((step) => !changesNothing(step));
}

/** The address with the page's new path, if it leads to the page or to one under it. */
function moved(address: string, { from, to }: Move): string {
  const [old, present] = [from, to].map(({ pathname }) => pathname.replace(/\/$/, '')) as [string, string];
  const start = [from.origin, ''].find((each) => address.startsWith(each + old));
  const rest = address.slice(`${start}${old}`.length);
  return start !== undefined && /^($|[/?#])/.test(rest) ? start + present + rest : address;
}
