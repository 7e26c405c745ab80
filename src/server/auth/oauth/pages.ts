import { createHash } from 'node:crypto';
import { escapeUTF8 } from 'entities/escape';
import type { Effect } from '../../../catalog/ability.js';
import { oneLine } from '../../../util/text.js';

const STYLE = `
:root{color-scheme:light dark;font:1rem/1.5 system-ui}
main{max-width:30rem;margin:4rem auto;padding:0 1rem;overflow-wrap:anywhere}
h1{font-size:1.4rem;line-height:1.3}
fieldset{border:1px solid #8886;border-radius:6px;margin:1.5rem 0;padding:.5rem 1rem}
label{display:block;margin:.5rem 0}
input[type=text]{display:block;box-sizing:border-box;width:100%;font:inherit;padding:.5rem;margin:.25rem 0 1rem}
button{font:inherit;padding:.5rem 1.25rem;margin-right:.5rem;border:1px solid #888;border-radius:6px;cursor:pointer}
button:first-of-type{background:#2158c9;border-color:#2158c9;color:#fff}
small{display:block;opacity:.8;margin-top:1.5rem}`;

/** A second click would cancel the first one's answer. */
const SCRIPT =
  'let sent;onsubmit=(event)=>{if(sent)event.preventDefault();sent=true};onpageshow=()=>{sent=false}';

const hashOf = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

export const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}; frame-ancestors 'none'`,
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

const CHOICES: Readonly<Record<Effect, string>> = {
  read: 'Read only',
  write: 'Read, create and change',
  destructive: 'Read, create, change and delete, and manage accounts, code and payments',
};

/** Anyone can name a client, so every value is foreign text. */
const text = (value: string, most = 100) => escapeUTF8(oneLine(value, most));

function page(title: string, body: string): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${title}</title><style>${STYLE}</style><main><h1>${title}</h1>${body}</main><script>${SCRIPT}</script></html>`;
}

export function messagePage(title: string, message: string): string {
  return page(text(title), `<p>${text(message, 600)}</p>`);
}

/** It lists no sites: whoever opens it has not signed in yet. */
export function sitePage(typed: string | undefined): string {
  const problem = typed === undefined ? '' : `<p role="alert">“${text(typed)}” is not served here.</p>`;
  return page(
    'Which WordPress site?',
    `${problem}<form><label>Its address or name <input type="text" name="site" required autofocus autocapitalize="none"></label><button>Continue</button></form>`,
  );
}

export interface Consent {
  readonly client: string;
  /** Where the code will go, which unlike the client's name cannot be made up. */
  readonly destination: string;
  readonly site: string;
  readonly user: string;
  readonly profile: string | undefined;
  readonly effects: readonly Effect[];
  readonly token: string;
}

export function consentPage({ client, destination, site, user, profile, effects, token }: Consent): string {
  const preselected = effects.findLast((effect) => effect !== 'destructive');
  const choices = effects.map(
    (effect) =>
      `<label><input type="radio" name="allow" value="${effect}"${effect === preselected ? ' checked' : ''}> ${CHOICES[effect]}</label>`,
  );
  return page(
    `Let “${text(client, 60)}” work on ${text(site)}?`,
    `<p>It will act as <b>${text(user)}</b>${profile ? `, within the profile <b>${text(profile)}</b>` : ''}, and can do no more than that user can.</p>
<p>Access goes to <b>${text(destination, 260)}</b>. Go on only if you have just asked that application to connect.</p>
<form method="post"><input type="hidden" name="token" value="${text(token)}">
<fieldset><legend>It may</legend>${choices.join('')}</fieldset>
<button name="answer" value="allow">Allow</button><button name="answer" value="deny">Deny</button></form>
<small>To end its access, revoke its application password in your WordPress profile.</small>`,
  );
}
