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
import { findMoves, hasMoved, type Move, movedAddress } from './moves.js';

const NAVIGATION = 'wp_navigation';
/** Each takes a request, and up to four more with a redirect. */
const MOST_ADDRESSES_TRIED = 25;
const ADDRESSES_NAMED = 3;

/** If a call has given live pages or terms' archives new addresses, what keeps them in reach. */
export function afterMoves(outcomes: readonly StepOutcome[], model: SiteModel): FollowUp | undefined {
  const moved = outcomes.filter(hasMoved);
  if (moved.length === 0) return undefined;
  return {
    planner: async (context) => planAfterMoves(await findMoves(moved, model, context), model, context),
    follows: ['slug', 'parent', 'date'],
    ifNotDone: 'The old address may now be a 404, and links to it in menus could not be updated.',
  };
}

/** Updates the menus' links, and redirects the old addresses. */
async function planAfterMoves(
  moves: readonly Move[],
  model: SiteModel,
  context: AbilityContext,
): Promise<Plan> {
  const tryAddress = async (move: Move) => {
    const fate = await fateOfOldAddress(move, context);
    // Another page of the same call may have taken the address.
    const isTaken = moves.some(({ to }) => to.pathname === move.from.pathname);
    return { move, fate, redirects: await redirectSteps(move, fate !== undefined && !isTaken, context) };
  };
  const [links, tried] = await Promise.all([
    menuSteps(moves, model, context),
    Promise.all(moves.slice(0, MOST_ADDRESSES_TRIED).map(tryAddress)),
  ]);
  return {
    steps: [...(links ?? []), ...tried.flatMap(({ redirects }) => redirects)],
    independent: true,
    delegated: true,
    result(outcomes) {
      const isDone = ({ fields }: PlannedStep) =>
        outcomes.some((each) => each.step.fields === fields && each.status === 'done');
      const pathsByFate = new Map<string, string[]>();
      for (const { move, fate, redirects } of tried) {
        const ending = redirects.some((step) => step.action === 'create' && isDone(step)) ? REDIRECTED : fate;
        if (ending) pathsByFate.set(ending, [...(pathsByFate.get(ending) ?? []), move.from.pathname]);
      }
      const notes = [
        ...[...pathsByFate].map(([fate, paths]) => `${nameAddresses(paths)} ${fate}.`),
        moves.length > tried.length &&
          `${moves.length - tried.length} more old addresses were not tried or redirected, and may be 404s.`,
        [...pathsByFate.keys()].some((fate) => fate !== REDIRECTED) &&
          'A redirect plugin can forward an address, and wp/replace-text can update links in the content.',
        links?.some(isDone) && 'The links in menus have the new address.',
        !links && 'This caller may not change menus, so a link in one may still have the old address.',
        ...failuresOf(outcomes),
      ];
      return { note: asStrings(notes).join(' ') };
    },
  };
}

const REDIRECTED = 'now redirects to the new one';

function nameAddresses(paths: readonly string[]): string {
  const more = paths.length > ADDRESSES_NAMED ? ` and ${paths.length - ADDRESSES_NAMED} more` : '';
  return `${paths.length > 1 ? 'Each of the old addresses' : 'The old address'} ${paths.slice(0, ADDRESSES_NAMED).join(', ')}${more}`;
}

/** Undefined if it still leads to the page. WordPress itself redirects a post's old slug, and not a page's. */
async function fateOfOldAddress({ from, to }: Move, context: AbilityContext): Promise<string | undefined> {
  const page = await visitUncached(from.href, await context.web()).catch(() => undefined);
  if (page?.status === 200)
    return new URL(page.url).pathname.toLowerCase() === to.pathname.toLowerCase()
      ? undefined
      : 'now leads to another page';
  return page?.status === 404 ? 'is now a 404' : 'could not be opened, and is probably a 404 now';
}

/** Undefined if the caller may not change the menus. A classic menu's link to a page follows the page by itself. */
async function menuSteps(
  moves: readonly Move[],
  model: SiteModel,
  context: AbilityContext,
): Promise<PlannedStep[] | undefined> {
  if (!mayRead(MENU_ITEMS, context) || !context.caller.mayUse('wp/save-menu-item')) return undefined;
  const hasNavigations =
    model.postTypes.some(({ slug }) => slug === NAVIGATION) &&
    mayRead(postRecords(model, NAVIGATION), context);
  const [items, navigations] = await Promise.all([
    fetchAll(context.rest, MENU_ITEMS.shape, ITEMS_ROUTE, {}).catch(unlessMissing),
    hasNavigations ? queryPosts(model, NAVIGATION, {}, context) : [],
  ]);
  const ofItems = (items?.items ?? [])
    .filter(({ type }) => type === 'custom')
    .map((item) => updateStep(MENU_ITEMS.toRecord(item), { url: movedAddress(String(item.url), moves) }));
  const ofNavigations = navigations.map(async (navigation) => {
    const document = await formatOf(navigation).parse(navigation);
    document.rewriteTexts?.((value, kind) => (kind === 'address' ? movedAddress(value, moves) : value));
    return updateStep(navigation, document.serialize());
  });
  return [...ofItems, ...(await Promise.all(ofNavigations))].filter((step) => !changesNothing(step));
}
