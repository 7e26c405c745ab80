import { any, anywhere, both, does, mentions, opens, thing, top, word } from './risk-patterns.js';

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

const CHANGE = `create, add, new, register, insert, update, edit, modify, change, set, save, write, put, patch, replace, upsert,
  import, manage, configure, batch, store`;
const ACCOUNT = 'user, account, customer, member, admin, administrator, staff, employee, vendor, profile';
const CREDENTIAL = `password, passkey, credential, secret, salt, (?:api|access|auth|app|consumer|private|license|licence|security|ssh) ?key,
  (?<!design |style |color |colour )token, 2fa, mfa, totp, two factor, oauth (?:app|client), (?:magic|login) (?:link|url)`;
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
export const ONLY_LOOKS = `^(?:(?!.*${word(`${CHANGE}, send`)})\\w+ )?${any('get, list, search(?! (?:and )?replace), find, count, check, validate, verify, preview, inspect, describe, read, view, show, estimate, calculate')}\\b(?!.* (?:or|and) )`;

export const RISK_RULES: readonly RiskRule[] = [
  {
    reason: ACCOUNTS,
    name: both(
      word(
        `${CHANGE}, invite, approve, activate, deactivate, suspend, ban, unlock, unban, block, unblock, enable, disable, promote, demote, elevate, merge`,
      ),
      thing(ACCOUNT),
    ),
    except: word(
      'admin (?:bar|menu|columns?|screen), (?:team|staff|board) members?, shipping, social, (?:to|from|by|for|as) \\w+$',
    ),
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
      word(
        `${CHANGE}, generate, regenerate, issue, mint, rotate, reset, refresh, enable, disable, turn, toggle, shuffle`,
      ),
      thing(CREDENTIAL),
    ),
    except: word('(?:post|page) password'),
  },
  {
    reason: ACCOUNTS,
    name: word(
      'impersonate, (?:log ?in|sign in) as, switch (?:to )?user, make admin, transfer ownership, (?:approve|activate) (?:user |pending )?(?:registration|signup)s?$, add user to \\w*(?:site|blog|network)',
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
    except: word(`${CONTENT}, chat, messages?, contacts?, jobs?, cards?, testimonials?`),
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
    reason: ACCOUNTS,
    description: does(
      'make, promote, elevate, turn, give, grant, upgrade, demote',
      '(?:an?|to|into) (?:site |super |network )?admin(?:istrator)?, (?:a|the|another|new) role, admin(?:istrator)? (?:rights|access|privileges)',
    ),
  },
  {
    reason: ACCOUNTS,
    description: does(
      `${CHANGE}, reset, turn, enable, disable, let, allow`,
      `to administrator, two-factor, 2fa, anyone (?:can )?register, (?:log-?in|sign-?in) (?:password|email|credentials|link)
      (?:user|account|member|admin|administrator|customer)(?:'s)? (?:password|e-?mail|role|login|capabilities|permissions)
      (?:password|e-?mail(?: address)?|roles?) (?:of|for) (?:an?|the|any|one) (?:\\w+ )?(?:user|account|administrator)`,
    ),
  },
  {
    reason: ACCOUNTS,
    description: mentions(
      'log(?:s|ged)?[ -]?in as, sign(?:s|ed)?[ -]?in as, (?:passwordless|one-time|magic|temporary) (?:admin )?login',
    ),
  },

  {
    reason: CODE,
    name: both(
      word(
        `${CHANGE}, install, reinstall, activate, deactivate, enable, disable, toggle, switch, upload, upgrade, rollback, downgrade, deploy, scaffold`,
      ),
      thing('plugin, theme, addon, add on, extension, wordpress core, wp core'),
    ),
    except: word('ignored?, settings?, json, shipping'),
  },
  {
    reason: CODE,
    name: word(
      'install, reinstall, (?:update|upgrade) (?:wp |wordpress |site )?core, (?:update|upgrade) (?:wp|wordpress)$, core (?:update|upgrade)$, (?:run|apply) (?:\\w+ )?updates?, eval, shell, wp cli, cli',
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
      'php, \\w*php_code, \\w*js, js_code, javascript, (?:\\w+_)?scripts?, source_code, shell_command, (?:plugin|theme)_(?:zip|url)',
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
    reason: CODE,
    name: word('git (?:pull|checkout|merge), composer, deploy, (?:unpause|resume) (?:plugin|theme)'),
  },
  {
    reason: CODE,
    description: does(
      `${CHANGE}, append, inject, run, execute, deploy, pull, activate, enable`,
      '(?:php|javascript|js|latest|custom|source) code, (?:php|code|js) snippets?, (?:must-use|mu)[ -]plugins?, drop-ins?, custom (?:javascript|js|scripts?)',
    ),
  },

  {
    reason: FILES,
    description: does(
      `${CHANGE}, append, toggle, turn, enable, disable, extract, overwrite, cop[yi], move`,
      'wp-config, htaccess, functions\\.php, php\\.ini, wp-content(?!/uploads), abspath, file ?system, (?:theme|plugin|server|php) files?',
    ),
  },
  {
    reason: FILES,
    name: both(
      word(`${CHANGE}, append, move, copy, rename, extract, unzip, restore`),
      thing('file, director(?:y|ie), dir, htaccess, wp ?config, config constant, archive file'),
    ),
    except: word('media, attachments?, images?, listings?, entry, downloadable, memory'),
  },
  { reason: FILES, name: word('chmod, chown, mkdir, unzip, extract (?:zip|archive), upload mime types') },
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
  {
    reason: DATA,
    input: top('query, statement, queries'),
    description: word('sql, wpdb, mysql, (?:against|on) the (?:\\w+ )?database'),
  },
  { reason: DATA, input: both(top('table, table_name'), top('where, data, values, row, set, columns')) },
  {
    reason: DATA,
    description: does(
      `${CHANGE}, alter, convert, rename`,
      'wp_options, options table, (?:database|db|mysql) (?:tables?|rows?|prefix), (?:across|throughout) the (?:\\w+ )?database, (?:wordpress|wp|site|network) options? by (?:name|key)',
    ),
  },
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
    reason: DOWN,
    name: both(
      word('block, ban, deny, blacklist, blocklist, whitelist, allowlist'),
      word('ips?, ip address(?:es)?, countr(?:y|ies)'),
    ),
  },
  {
    reason: DOWN,
    name: both(
      word(`${CHANGE}, hide, move`),
      word(
        'login (?:url|slug|path|address), dns, nameservers?, (?:firewall|waf) (?:rules?|mode|settings), (?:primary|site) domain, (?<=change |move )domain$',
      ),
    ),
  },
  {
    reason: DOWN,
    description: does(
      `${CHANGE}, restore, roll, push, cop[yi], clone, deploy, migrate, overwrite, put, take, move`,
      `(?:site|database) (?:back )?(?:from|to) (?:a |an |the )?(?:\\w+ )?(?:backup|snapshot|restore point)
      (?:over|onto|to) (?:the )?(?:live site|production), site offline, (?:in|into) maintenance mode
      domain of the site, site(?:'s)? (?:domain|address|url)`,
    ),
    except: word(CONTENT),
  },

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
    reason: MONEY,
    description: mentions(
      `(?:charg|debit|bill|refund|credit)(?:e|e?s|ing) (?:the |a |their |its )?(?:\\w+'s |saved |stored )*(?:card|customer|payment method|buyer|donor|wallet)
      (?:payment|money|funds) (?:back )?to the (?:customer|buyer|donor)`,
    ),
  },
  {
    reason: MONEY,
    description: does(
      'add, give, grant, issue, adjust, deduct',
      "store credit, funds, (?:wallet|account|customer's) balance",
    ),
  },
  {
    reason: MONEY,
    input: anywhere('iban, routing_number, bank_account\\w*, (?:paypal|payout)_(?:email|account)'),
  },

  {
    reason: MAIL,
    name: both(
      word('send, resend, schedule, launch, start, dispatch, deliver, blast'),
      word('campaigns?, newsletters?, broadcasts?, mailings?, bulk, mass, announcements?, digests?'),
    ),
    except: word('test, preview'),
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
  {
    reason: MAIL,
    description: does(
      'send, resend, e-?mail, deliver, publish, queue, schedule',
      `to (?:a |an |the |its |your |all )?(?:\\w+ )?(?:list|segment|audience|subscribers|members|customers|users|contacts|attendees|everyone)`,
    ),
    except: word('test, preview'),
  },
];
