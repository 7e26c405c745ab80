import type { Adapter } from '../../adapter/adapter.js';
import { unknownName } from '../../config/errors.js';
import { type Scope, scopeShape } from '../../config/schema.js';
import { splitList } from '../../config/values.js';
import { compileLayer } from '../../policy/filters.js';
import { unmatchedFilters } from '../../policy/unmatched.js';
import { scopesByGrant, statusOf } from '../../server/auth/grant-status.js';
import { type Account, type Grant, Grants, idOfKey, SEALED_AREAS } from '../../server/auth/grants.js';
import { withdrawPassword } from '../../server/auth/withdraw.js';
import type { Target } from '../../settings/targets.js';
import { parseAddress, siteLabel } from '../../sources/wordpress/address.js';
import type { Credentials } from '../../sources/wordpress/credentials.js';
import { Vault } from '../../store/vault.js';
import { AdapterError, asAdapterError, UsageError } from '../../util/errors.js';
import { oneLine, plural } from '../../util/text.js';
import type { CommandAction, CommandContext } from '../context.js';
import { countOption } from '../option-values.js';
import { styled } from '../terminal.js';

interface Options {
  user?: string;
  days?: string;
  servers?: string;
  allSites?: boolean;
}

interface Job extends CommandContext<Options> {
  readonly adapter: Adapter;
  readonly vault: Vault;
  readonly grants: Grants;
  readonly subject: string | undefined;
}

const DAY_MS = 86_400_000;
const ACTIONS = new Map(Object.entries({ create, list, revoke, reseal }));

export const keys: CommandAction<Options> = async (context) => {
  const [name = 'list', subject] = context.args;
  const action = ACTIONS.get(name.toLowerCase());
  if (!action) throw new UsageError(`keys takes one of: ${[...ACTIONS.keys()].join(', ')}.`);
  const adapter = await context.open();
  const vault = new Vault(adapter.state.store, adapter.state.secrets());
  const unreadable = action === reseal ? 0 : await vault.unreadable('passes');
  if (unreadable > 0)
    context.terminal.warn(
      `This secret does not open ${plural(unreadable, 'key or grant', 'keys or grants')}. Is WP_ABILITIES_SECRET the service's?`,
    );
  return (await action({ ...context, adapter, vault, grants: new Grants(vault), subject })) ?? 0;
};

async function create(job: Job): Promise<undefined> {
  const { adapter, options, terminal, subject } = job;
  const name = oneLine(subject ?? '', 60);
  if (!name)
    throw new UsageError('The key needs a name.', 'For example: wp-abilities keys create support-bot');
  const days = countOption('--days', options.days);
  const details = {
    name,
    expires: days && Date.now() + days * DAY_MS,
    profile: adapter.settings.profile,
    scope: limitsOf(job),
    servers: serversOf(job),
  };
  const accounts = await accountsOf(job);
  const { grant, key } = await job.grants.issueKey(details, accounts);
  if (options.json) return void terminal.json({ key, ...described(grant, accounts) });
  terminal.print(key);
  terminal.note(
    `This key acts as ${whoAndWhere(accounts)}. It is not shown again. Send it as: Authorization: Bearer KEY`,
  );
}

/** Those given as flags. The config file's hold for every caller anyway, and may change. */
function limitsOf({ flags, adapter: { settings } }: Job): Scope {
  const given = (Object.keys(scopeShape) as (keyof typeof scopeShape)[]).filter((key) => key in flags);
  return Object.fromEntries(given.map((key) => [key, settings[key]]));
}

function serversOf({ options, adapter }: Job): string[] {
  const known = Object.keys(adapter.settings.servers ?? {});
  const servers = splitList(options.servers?.toLowerCase() ?? '');
  const unknown = servers.find((name) => !known.includes(name));
  if (unknown) throw new UsageError(unknownName('server', unknown, known));
  return servers;
}

/** Each is checked with its site now, so that a key never starts out broken. */
async function accountsOf(job: Job): Promise<Account[]> {
  const { adapter, options, flags } = job;
  const { callerSites } = adapter;
  if (callerSites.targets.length > 1 && !flags.site && !options.allSites)
    throw new UsageError('There are several sites.', 'Choose with --site NAME,NAME, or give --all-sites.');
  const own = options.user ? await askForPassword(options.user, job) : undefined;
  const operators = new Map(own ? [] : adapter.targets().map(({ name, credentials }) => [name, credentials]));
  const verified = async (target: Target): Promise<Account> => {
    const credentials = own ?? operators.get(target.name) ?? {};
    const site = callerSites.site(target, credentials);
    const user = await site.check.verify().catch((error) => {
      const { code, message, hint } = asAdapterError(error);
      throw new AdapterError(code, `${siteLabel(target.address)}: ${message}`, { hint });
    });
    if (target === callerSites.targets[0]) {
      const { abilities } = await site.catalog.read('cached');
      for (const warning of unmatchedFilters(compileLayer(limitsOf(job)), abilities))
        job.terminal.warn(warning);
    }
    return { home: target.address.home.href, user: user?.login, credentials };
  };
  return Promise.all(callerSites.targets.map(verified));
}

async function askForPassword(username: string, { terminal, signal }: Job): Promise<Credentials> {
  const password = await terminal.ask(`Application password of ${username}: `, { signal, secret: true });
  if (!password) throw new UsageError('No password was given.');
  return { username, password };
}

async function list({ adapter, vault, grants, options, terminal }: Job): Promise<undefined> {
  const scopes = await scopesByGrant(vault);
  const all = await Promise.all(
    (await grants.all()).map(async (grant) => {
      const accounts = await grants.accountsOf(grant);
      return { grant, accounts, status: await statusOf(adapter, accounts), scopes: scopes.get(grant.id) };
    }),
  );
  if (options.json)
    return void terminal.json({
      keys: all.map(({ grant, accounts, ...more }) => ({ ...described(grant, accounts), ...more })),
    });
  if (all.length === 0)
    return void terminal.note('There are no keys or grants. Make one with: wp-abilities keys create NAME');
  terminal.table([
    ['id', 'kind', 'name', 'acts as', 'status', 'expires', 'limits'].map((heading) => styled('dim', heading)),
    ...all.map(
      ({ grant: { id, kind, name, expires, profile, scope, servers }, accounts, status, scopes }) => [
        id,
        kind,
        name,
        whoAndWhere(accounts),
        styled(status === 'valid' ? 'green' : 'yellow', status),
        expires ? new Date(expires).toISOString().slice(0, 10) : 'never',
        Object.entries({ scopes, profile, ...scope, servers })
          .flatMap(([key, value]) => (String(value ?? '') ? `${key}=${value}` : []))
          .join(' '),
      ],
    ),
  ]);
}

async function revoke({ adapter, grants, options, terminal, subject = '' }: Job): Promise<undefined> {
  const wanted = idOfKey(subject) ?? subject;
  const [grant, another] = (await grants.all()).filter(({ id, name }) => id === wanted || name === wanted);
  // The argument is not quoted, since it may be a key.
  if (!grant || another) {
    const message = grant
      ? 'Several have that name, so give the id.'
      : 'No key or grant has that id or name.';
    throw new AdapterError('key_not_found', message, { hint: '`wp-abilities keys list` shows them.' });
  }
  const accounts = await grants.revoke(grant);
  for (const account of grant.kind === 'oauth' ? accounts : []) {
    if (!(await withdrawPassword(adapter, account)))
      terminal.warn(
        `Its application password could not be deleted at ${account.home}. Delete it in the user's profile.`,
      );
  }
  if (options.json) terminal.json({ revoked: described(grant, accounts) });
  else terminal.print(`Revoked ${grant.name} (${grant.id}).`);
}

async function reseal({ vault, options, terminal }: Job): Promise<number> {
  const counts = await Promise.all(SEALED_AREAS.map((area) => vault.reseal(area)));
  const total = (key: 'resealed' | 'unreadable') => counts.reduce((sum, each) => sum + each[key], 0);
  const [resealed, unreadable] = [total('resealed'), total('unreadable')];
  if (options.json) terminal.json({ resealed, unreadable });
  else terminal.print(`Sealed ${plural(resealed, 'record')} with the current secret.`);
  if (unreadable > 0)
    terminal.warn(
      `No secret opens ${plural(unreadable, 'record')}. Add the earlier one to WP_ABILITIES_SECRET, after a comma.`,
    );
  return unreadable > 0 ? 1 : 0;
}

function described(
  { digest, scope, created, expires, ...grant }: Grant,
  accounts: readonly Account[],
): object {
  const time = (ms: number | undefined) => ms && new Date(ms).toISOString();
  const sites = accounts.map(({ home, user }) => ({ site: home, user }));
  return { ...grant, created: time(created), expires: time(expires), limits: scope, sites };
}

function whoAndWhere([first, ...others]: readonly Account[]): string {
  if (!first) return 'no WordPress user';
  const more = others.length > 0 ? ` and ${plural(others.length, 'more site')}` : '';
  return `${first.user ?? 'a user'} on ${siteLabel(parseAddress(first.home))}${more}`;
}
