import type { CallContext } from '../calls/call.js';
import { QuestionForPerson } from '../calls/confirmation/confirmations.js';
import { namePattern } from '../catalog/patterns.js';
import type { View } from '../policy/view.js';
import { AdapterError } from '../util/errors.js';
import { likelyMeant, oneLine } from '../util/text.js';
import { within } from '../util/waiting.js';
import { asToolError, failureAnswer, successAnswer, type ToolAnswer } from './answer.js';
import { AbilityTools, alwaysLoaded } from './common/ability-tool.js';
import { runToolName } from './common/run-tools.js';
import { instructionsFor } from './instructions.js';
import { SURFACES, type SurfaceName } from './registry.js';
import type { SurfaceSession } from './session.js';
import type { Surface, SurfaceSettings, Tool, ToolDefinition } from './surface.js';

const WAIT_AT_CONNECT_MS = 2000;
/** For pinned tools, and for a first site of several, which must not hold up work on the others. */
const BRIEF_WAIT_MS = 500;
/** Clients give up on a request after 30 s or more. */
const WAIT_FOR_LISTS_MS = 20_000;

/** What a server needs of a connection. */
export type ServedConnection = Pick<
  Connection,
  'session' | 'instructions' | 'listTools' | 'viewForLists' | 'callTool' | 'onChange'
>;

/** Everything that one client is shown, whatever carries it. */
export class Connection {
  readonly session: SurfaceSession;
  readonly #surface: Surface;
  readonly #abilityTools: AbilityTools;
  readonly #listeners = new Set<() => void>();
  #instructions: { view: View | undefined; text: string } | undefined;
  #built: { view: View | undefined; settings: SurfaceSettings; tools: ReadonlyMap<string, Tool> } | undefined;

  /** Waits a moment for the catalogue if none is cached, and never fails for want of it. */
  static async open(session: SurfaceSession, name: SurfaceName): Promise<Connection> {
    const patience = session.sites.length > 1 ? BRIEF_WAIT_MS : WAIT_AT_CONNECT_MS;
    const [factory] = await Promise.all([SURFACES[name](), waitForCatalog(session, patience)]);
    return new Connection(session, factory({ session, opening: listingView(session) }));
  }

  private constructor(session: SurfaceSession, surface: Surface) {
    this.session = session;
    this.#surface = surface;
    this.#abilityTools = new AbilityTools(session);
  }

  get instructions(): string {
    const view = listingView(this.session);
    if (!this.#instructions || this.#instructions.view !== view)
      this.#instructions = { view, text: instructionsFor(this.session, view, this.#surface.usage) };
    return this.#instructions.text;
  }

  async listTools(): Promise<ToolDefinition[]> {
    if (this.#surface.needsCatalog) await waitForCatalog(this.session, WAIT_FOR_LISTS_MS);
    else if (this.followsCatalog) await waitForCatalog(this.session, BRIEF_WAIT_MS);
    return [...this.#tools().values()].map(({ definition }) => definition);
  }

  /** What resources and prompts are listed from. Undefined while the site cannot be read. */
  async viewForLists(): Promise<View | undefined> {
    await waitForCatalog(
      this.session,
      this.session.sites.length > 1 ? WAIT_AT_CONNECT_MS : WAIT_FOR_LISTS_MS,
    );
    return listingView(this.session);
  }

  /** Rejects only with a `QuestionForPerson`, and only where `context.canAsk`. */
  async callTool(name: string, args: unknown, context: CallContext): Promise<ToolAnswer> {
    try {
      const tool = this.#tools().get(name) ?? (await this.#findLate(name));
      const answer = successAnswer(await tool.call(args, context));
      if (this.#surface.afterCall) {
        await this.#surface.afterCall();
        this.refresh();
      }
      return answer;
    } catch (thrown) {
      if (thrown instanceof QuestionForPerson) throw thrown;
      const error = asToolError(thrown);
      if (error.code === 'internal_error')
        this.session.services.warn(`${oneLine(name, 100)} failed: ${error.message}`);
      return failureAnswer(error, this.session.settings.maxResultTokens);
    }
  }

  /** Calls `listener` whenever a list may have changed. Returns a function that unsubscribes. */
  onChange(listener: () => void): () => void {
    const stopFollowingSite = this.session.sites[0].catalog.onChange(listener);
    this.#listeners.add(listener);
    return () => {
      stopFollowingSite();
      this.#listeners.delete(listener);
    };
  }

  /** Makes the tools again, as after a change of config. */
  refresh(): void {
    this.#built = undefined;
    for (const listener of this.#listeners) listener();
  }

  /** Whether the tools are made from the catalogue, so that a change on the site can change them. */
  get followsCatalog(): boolean {
    return this.#surface.needsCatalog || this.session.settings.pin.length > 0;
  }

  #tools(): ReadonlyMap<string, Tool> {
    const view = listingView(this.session);
    const { settings } = this.session;
    if (this.#built && this.#built.view === view && this.#built.settings === settings)
      return this.#built.tools;
    const patterns = settings.pin.map(namePattern);
    const pinned =
      view?.abilities.filter(({ name }) => patterns.some((pattern) => pattern.matches(name))) ?? [];
    const all = [...this.#surface.tools(view), ...this.#abilityTools.of(pinned).map(alwaysLoaded)];
    this.#built = { view, settings, tools: new Map(all.map((tool) => [tool.definition.name, tool])) };
    return this.#built.tools;
  }

  /** A client may remember a tool from before this process had read the catalogue. */
  async #findLate(name: string): Promise<Tool> {
    if (this.followsCatalog) await this.session.sites[0].catalog.read('after-writes');
    const tools = this.#tools();
    const tool = tools.get(name);
    if (tool) return tool;
    const view = listingView(this.session);
    const known = view?.lookup(name);
    const ability = known && view?.requireVisible(known);
    const runTool = ability && tools.has(runToolName(ability.effect)) && runToolName(ability.effect);
    const meant = likelyMeant(name, tools.keys());
    throw new AdapterError('unknown_tool', `There is no tool ${JSON.stringify(oneLine(name, 100))} here.`, {
      hint: runTool ? `It is an ability: run it with ${runTool}.` : meant && `The nearest is ${meant}.`,
    });
  }
}

async function waitForCatalog({ sites: [site] }: SurfaceSession, ms: number): Promise<void> {
  // The first call that needs the catalogue reports why there is none.
  await within(
    ms,
    site.catalog.read('cached').catch(() => undefined),
  );
}

function listingView(session: SurfaceSession): View | undefined {
  const [site] = session.sites;
  return site.catalog.snapshot && session.listingViewOf(site, site.catalog.snapshot);
}
