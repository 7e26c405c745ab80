/**
 * One way in which a write can take over a site, take it down, or move money. Each pattern that is given must
 * match, and `except` must not. The companion plugin gets a copy, so they keep to what JavaScript and PCRE share.
 */
export interface RiskRule {
  readonly reason: string;
  /** The words of the name, in lower case, with spaces between. */
  readonly name?: string;
  /** The description, in lower case. */
  readonly description?: string;
  /** The input's property names in snake_case, with spaces between. A nested one starts with a dot. */
  readonly input?: string;
  /** The words of the name again. */
  readonly except?: string;
}

const any = (words: string) =>
  `(?:${words
    .trim()
    .split(/\s*[,\n]\s*/)
    .join('|')})`;
const word = (words: string) => `\\b${any(words)}\\b`;
const both = (first: string, second: string) => `^(?=.*${first})(?=.*${second})`;
/** A property of the input itself, and one at any depth. */
const top = (names: string) => `(?:^| )${any(names)}(?: |$)`;
const anywhere = (names: string) => `(?:^| )\\.?${any(names)}(?: |$)`;

/** A noun that is what the ability works on: `user`, but not `user note`. */
const thing = (nouns: string) =>
  `\\b${any(nouns)}s?\\b(?! ${any(`note, tag, avatar, photo, preference, pref, review, comment, label, badge, view, count, stat, report,
    activity, log, cache, notice, notification, message, feedback, address, guide, point, progress, list, segment, field,
    mod, style, colou?r, font, builder, template, widget, block, form, page, post, categor(?:y|ie), reason, policy, download`)}s?\\b)`;

/** A description that opens with one of the verbs, and names one of the objects soon after. */
const opens = (verbs: string, objects: string) =>
  `^(?:\\w+ly |bulk[ -])?(?:\\w+,? (?:or|and) )?${any(verbs)}(?:e?s)? (?:(?!${any('for, to, of, by, from, on, in, with, as, that, about')} )[\\w-]+,? ){0,4}${any(objects)}s?(?:[.,;:]|$| ${any('for, to, by, from, on, in, with, as, and, or, via, using, that, against, through, \\(')})`;

const CHANGE = `create, add, new, register, insert, update, edit, modify, change, set, save, write, put, patch, replace, upsert,
  import, manage, configure, batch, store`;
const ACCOUNT = 'user, account, customer, member, admin, administrator, staff, employee, vendor, profile';
const CREDENTIAL = `password, passkey, credential, secret, salt, (?:api|access|auth|app|consumer|private|license|licence|security|ssh) ?key,
  token, 2fa, mfa, totp, two factor, oauth (?:app|client), (?:magic|login) (?:link|url)`;
const CONTENT =
  'posts?, pages?, products?, content, media, comments?, events?, forms?, galler(?:y|ies), albums?, drafts?, items?, blocks?';

const ACCOUNTS = 'it creates or changes accounts, roles or credentials';
const CODE = 'it installs, activates or writes code';
const FILES = "it writes the site's files";
const DATA = 'it runs SQL or sets any option';
const DOWN = 'it can take the site down';
const MONEY = 'it moves money';
const MAIL = 'it sends mail to many people';

/** Names that only look, whatever their annotations leave unsaid. */
export const ONLY_LOOKS = `^(?:\\w+ )?${any('get, list, search(?! (?:and )?replace), find, count, check, validate, verify, preview, inspect, describe, read, view, show, estimate, calculate')}\\b(?!.* (?:or|and) )`;

export const RISK_RULES: readonly RiskRule[] = [
  {
    reason: ACCOUNTS,
    name: both(
      word(`${CHANGE}, invite, approve, activate, deactivate, suspend, ban, unlock, promote, demote, merge`),
      thing(ACCOUNT),
    ),
    except: word('admin (?:bar|menu|columns?|screen), shipping, social, (?:to|from|by|for|as) \\w+$'),
  },
  {
    reason: ACCOUNTS,
    name: both(
      word(`${CHANGE}, assign, grant, give, clone, copy, duplicate, reset, sync, toggle`),
      thing('role, capabilit(?:y|ie), cap, permission, privilege, super admin, admin access, auth config'),
    ),
  },
  {
    reason: ACCOUNTS,
    name: both(
      word(`${CHANGE}, generate, regenerate, issue, mint, rotate, reset, refresh, enable, disable, shuffle`),
      thing(CREDENTIAL),
    ),
    except: word('(?:design|style|colou?r) tokens?, (?:post|page) password'),
  },
  {
    reason: ACCOUNTS,
    name: word(
      'impersonate, (?:log ?in|sign in) as, switch (?:to )?user, make admin, transfer ownership, add user to \\w*(?:site|blog|network)',
    ),
  },
  {
    reason: ACCOUNTS,
    input: top(
      'user_pass, user_password, new_password, admin_password, admin_email, default_role, users_can_register, new_role',
    ),
  },
  {
    reason: ACCOUNTS,
    input: top('password'),
    except: word(CONTENT),
    description: '^(?!.*(?:protect|\\bpost\\b))',
  },
  {
    reason: ACCOUNTS,
    input: both(
      top('roles?, capabilities, caps'),
      top('user, user_ids?, users, username, user_login, login, email, user_email'),
    ),
    except: word(`${CONTENT}, chat, messages?, contacts?`),
  },
  {
    reason: ACCOUNTS,
    name: word(`${CHANGE}, connect`),
    input: anywhere('\\w*(?:api_?key|secret|secret_key|private_key|access_token|smtp_pass\\w*)'),
  },
  {
    reason: ACCOUNTS,
    description: opens(
      `${CHANGE}, reset, generate, regenerate, rotate, issue, grant, assign`,
      `user, user account, administrator, role, capabilit(?:y|ie), ${CREDENTIAL}`,
    ),
  },

  {
    reason: CODE,
    name: both(
      word(
        `${CHANGE}, install, reinstall, activate, deactivate, enable, disable, toggle, switch, upload, upgrade, rollback, downgrade, deploy, scaffold`,
      ),
      thing('plugin, theme, addon, add on, extension, package, wordpress core, wp core'),
    ),
    except: word('ignored?, settings?, json, shipping, (?:travel|tour|booking|service|pricing) packages?'),
  },
  {
    reason: CODE,
    name: word(
      'install, reinstall, (?:update|upgrade) (?:wp |wordpress |site )?core, core (?:update|upgrade)$, (?:run|apply) (?:\\w+ )?updates?, eval, shell, wp cli, cli',
    ),
  },
  {
    reason: CODE,
    name: both(
      word(`${CHANGE}, run, execute, exec, activate, enable, toggle, inject`),
      thing(
        'php, js, javascript, script, snippet, command, (?:custom|header|footer|head|tracking|source|run|execute) code',
      ),
    ),
    except: word('(?:rich|seo|search|featured|text) snippets?'),
  },
  {
    reason: CODE,
    input: top(
      'php, \\w*php_code, \\w*js, js_code, javascript, \\w*scripts?, source_code, shell_command, (?:plugin|theme)_(?:zip|url)',
    ),
  },
  {
    reason: CODE,
    input: top('code, command'),
    description: word('php, javascript, shell, wp-cli, snippets?'),
  },
  {
    reason: CODE,
    input: top('hook, hook_name, callback, function, function_name'),
    name: word('cron, schedule, run, execute, call, trigger, fire, do'),
  },
  {
    reason: CODE,
    description: opens(
      'install, activate, deactivate, update, upgrade, upload, switch, run, execute, evaluate, apply',
      'plugin, theme, wordpress core, php, php code, (?:shell|wp-cli) command, (?:available|pending|core) update',
    ),
  },
  {
    reason: CODE,
    name: both(
      word('call, invoke, execute, run, dispatch'),
      word('tool, ability, function, rest (?:route|request)'),
    ),
    input: top('name, tool, ability, function, route'),
  },

  {
    reason: FILES,
    name: both(
      word(`${CHANGE}, append, move, copy, rename, extract, unzip, restore`),
      thing('file, director(?:y|ie), dir, htaccess, wp ?config, config constant, archive file'),
    ),
    except: word('media, attachments?, images?, listings?, entry, downloadable, memory'),
  },
  { reason: FILES, name: word('chmod, chown, mkdir, unzip, upload mime types') },
  {
    reason: FILES,
    input: both(top('file, file_?path, file_?name, path'), top('contents?, file_contents?')),
    description: word('files?'),
    except: word('media, attachments?, images?'),
  },
  { reason: FILES, input: both(top('(?:theme|plugin)_slug, (?:theme|plugin)_file'), top('contents?, code')) },

  {
    reason: DATA,
    name: `${word('sql')}|${both(word('db, database, wpdb, mysql'), word('query, execute, exec, run, insert, update, replace, import, restore, alter, write, migrate'))}`,
  },
  { reason: DATA, input: top('\\w*sql\\w*, option_name, option_key, options_to_update') },
  { reason: DATA, input: top('query, statement, queries'), description: word('sql, wpdb') },
  {
    reason: DATA,
    name: both(
      word(CHANGE),
      thing('(?:^|(?<=wp |site |network |blog |set |add |update |batch |bulk ))(?:option|transient)'),
    ),
    input: anywhere('name, key, option, options, transient'),
    except: word('products?, fields?, polls?, attributes?, questions?, forms?, shipping, variations?'),
  },
  {
    reason: DATA,
    description: `\\b(?:arbitrary|raw|any) (?:wordpress |wp |site )?${any('sql, php, options?, shell')}\\b|\\bupdate_option\\(`,
  },

  {
    reason: DOWN,
    name: both(word('restore, rollback, revert, import'), word('backups?, database, snapshots?, site$')),
    except: word(`${CONTENT}, settings`),
  },
  {
    reason: DOWN,
    name: both(
      word('enable, set, toggle, activate, start, enter, update'),
      word('maintenance mode, lockdown, (?:site|home) ?url'),
    ),
  },
  {
    reason: DOWN,
    name: both(
      word('disable, deactivate, suspend, archive'),
      word('firewall, waf, ssl, https, site$, rest api'),
    ),
  },
  { reason: DOWN, name: word('search (?:and )?replace'), description: word('database, tables?') },
  { reason: DOWN, input: top('siteurl, home_url, wordpress_address, site_address') },

  {
    reason: MONEY,
    name: thing('refund, payout, withdrawal, chargeback, reimburse, disburse'),
    except: word('settings?, requests?'),
  },
  {
    reason: MONEY,
    name: `^(?:\\w+ )?${any('charge, pay, withdraw, purchase, buy')}\\b|${word('(?:create|capture) charges?, gateways?')}`,
  },
  {
    reason: MONEY,
    name: both(
      word(
        'capture, void, process, take, collect, retry, send, make, create, transfer, issue, credit, debit, adjust, top up',
      ),
      thing('payment, fund, money, wallet, balance, transaction, renewal, store credit, gift card'),
    ),
    except: word('links?, methods?, plans?, buttons?, receipts?, reminders?'),
  },
  { reason: MONEY, input: top('api_refund, refund_amount, refund_payment, charge_amount') },
  {
    reason: MONEY,
    description: `^${any('refund, charge, pay, bill')}s? |${opens('issue, process, create, capture, send, transfer', 'refund, payment, payout, charge, fund')}`,
  },

  {
    reason: MAIL,
    name: both(
      word('send, resend, schedule, launch, start, dispatch, deliver, blast'),
      word('campaigns?, newsletters?, broadcasts?, mailings?, bulk, mass, announcements?, digests?'),
    ),
  },
  {
    reason: MAIL,
    name: `${word('(?:e?mail|notify|message|sms|text) (?:all|users|customers|members|subscribers|attendees|students|everyone)')}|^(?:\\w+ )?broadcast\\b`,
  },
  {
    reason: MAIL,
    name: word('send, e?mail, notify'),
    input: top('recipients, emails, user_ids, (?:list|segment|audience)(?:_ids?|s)?, roles?'),
  },
  {
    reason: MAIL,
    description: `^${any('send, e-?mail, notif(?:y|ie), broadcast, deliver')}s? [^.]{0,80}\\b${any('all, every, each, multiple')} (?:\\w+ ){0,2}${any('user, customer, member, subscriber, contact, attendee, recipient, student, donor')}`,
  },
];
