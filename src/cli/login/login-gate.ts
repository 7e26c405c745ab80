import type { Adapter } from '../../adapter/adapter.js';
import type { CallContext } from '../../calls/call.js';
import { authorisationUrl } from '../../sources/wordpress/authorisation.js';
import { failureAnswer, type ToolAnswer } from '../../surfaces/answer.js';
import type { Connection, ServedConnection } from '../../surfaces/connection.js';
import { AdapterError, messageOf } from '../../util/errors.js';
import type { CommandContext } from '../context.js';
import { APP_NAME, type LoginOptions, openBrowser } from './browser-flow.js';
import { type Callback, listenForGrant } from './callback.js';
import { namedAddress, SiteLogin } from './site-login.js';

/**
 * A connection that logs in through the browser when it has to. A client waits only seconds for a server to start,
 * so it serves at once, and changes to the new login when a person has approved it.
 */
export class LoginGate implements ServedConnection {
  readonly #adapter: Adapter;
  readonly #context: CommandContext<LoginOptions>;
  readonly #listeners = new Set<() => void>();
  #connection: Connection;
  /** Gives what a call must answer while a person has yet to approve. */
  #state: Promise<AdapterError | undefined> | undefined;
  #callback: Callback | undefined;

  constructor(connection: Connection, adapter: Adapter, context: CommandContext<LoginOptions>) {
    this.#adapter = adapter;
    this.#context = context;
    this.#connection = connection;
    this.#use(connection, adapter);
    void this.#check();
  }

  get session() {
    return this.#connection.session;
  }

  get instructions() {
    return this.#connection.instructions;
  }

  listTools() {
    return this.#connection.listTools();
  }

  viewForLists() {
    return this.#connection.viewForLists();
  }

  async callTool(name: string, args: unknown, context: CallContext): Promise<ToolAnswer> {
    const obstacle = await this.#check();
    return obstacle
      ? failureAnswer(obstacle, this.session.settings.maxResultTokens)
      : this.#connection.callTool(name, args, context);
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.#callback?.close();
  }

  #use(connection: Connection, adapter: Adapter): void {
    this.#connection = connection;
    connection.onChange(() => {
      for (const listener of this.#listeners) listener();
    });
    adapter.keepUpToDate(connection);
  }

  /** After a failure, the next call starts again. Meanwhile the connection gives its own reason. */
  #check(): Promise<AdapterError | undefined> {
    this.#state ??= this.#askIfNeeded().catch((error) => this.#reset(error));
    return this.#state;
  }

  #reset(error: unknown): undefined {
    this.#context.terminal.warn(messageOf(error));
    this.#state = undefined;
  }

  async #askIfNeeded(): Promise<AdapterError | undefined> {
    const { options, terminal, signal } = this.#context;
    const login = new SiteLogin(this.#adapter, namedAddress(this.#adapter, 'serve --login'), signal);
    if (login.given.password || login.given.token || (await login.current())) return undefined;

    const endpoint = await login.endpoint();
    const callback = await listenForGrant();
    this.#callback = callback;
    void callback.grant.then((grant) => {
      callback.close();
      this.#state = this.#finish(login, grant).catch((error) => this.#reset(error));
    });
    const url = authorisationUrl(endpoint, APP_NAME, callback.url);
    terminal.warn(`Approve the connection in your browser: ${url}`);
    if (options.open) await openBrowser(url);
    return new AdapterError(
      'login_required',
      `A person must first approve this connection in a browser: ${url}`,
      {
        hint: `Give the user that link, and call again once they have approved. If the site refuses the link, as WordPress 6.9 does, they can make an application password at ${authorisationUrl(endpoint, APP_NAME)} and enter it in this server's settings.`,
      },
    );
  }

  async #finish(login: SiteLogin, grant: Awaited<Callback['grant']>): Promise<undefined> {
    if (!grant) throw new AdapterError('cancelled', 'The connection was rejected in the browser.');
    await login.save(grant);
    const adapter = await this.#context.open();
    const connection = await adapter.connect();
    this.#use(connection, adapter);
    connection.refresh();
  }
}
