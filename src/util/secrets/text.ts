import { holdsSecret } from './names.js';

export const MASK = '[masked secret]';

/** The mask, also with the escapes of Markdown, HTML, JSON or an address. */
export const ANY_MASK =
  /(?:\\{0,4}\[|%5B|&#0*91;|&#x0*5b;|&l(?:sqb|brack);|\\{1,4}u005b)masked(?:[\s+]|%20|&nbsp;|&#0*32;){1,9}secret(?:\\{0,4}\]|%5D|&#0*93;|&#x0*5d;|&r(?:sqb|brack);|\\{1,4}u005d)/gi;

export const hasMask = (value: unknown): boolean =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flat().some(hasMask)
    : typeof value === 'string' && value.search(ANY_MASK) >= 0;

export const URL_PASSWORD = /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)/g;

/** Secrets that show by their form, wherever they stand. */
const FORMS = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){0,20000}(?:-----END [A-Z ]{0,40}-----)?/g,
  /\b(?:[sr]k[-_](?:live|test|proj|ant)[-_]|gh[pousr]_|github_pat_|glpat-|xox[abp]-|whsec_|xkeysib-|shpat_)[\w-]{12,4000}/g,
  /\b(?:sk-[A-Za-z\d]{32,200}|AKIA[A-Z\d]{16}|AIza[\w-]{35}|SG\.[\w-]{22}\.[\w-]{43}|c[ks]_[\da-f]{40}|[\da-f]{32}-us\d{1,2})\b/g,
  /(?:\$wp)?\$2[aby]\$\d\d\$[./\w]{53}|\$P\$[./\w]{31}/g,
  /(?<=\bBearer |Authorization: Basic )[\w.~+/=-]{16,8000}/g,
  /\beyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{16,2000}/g,
  URL_PASSWORD,
  /(?<=hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{20,400}/g,
];

/** A name and its value, as in PHP, serialised PHP, JSON, an .env file, a URL, XML and a log. The value is the last group. */
const PAIRS = [
  /(["'])(?<name>[\w.-]{1,80})\1\s{0,40}(?:=>|:|;s:\d+:)\s{0,40}(["'])(?<value>(?:\\.|(?!\3)[^\\\n]){1,4000})(?=\3)/g,
  /define\(\s{0,9}(["'])(?<name>\w{1,80})\1\s{0,9},\s{0,40}(["'])(?<value>(?:\\.|(?!\3)[^\\\n]){1,4000})(?=\3)/g,
  /\$(?<name>\w{1,80}) {0,9}= {0,9}(["'])(?<value>(?:\\.|(?!\2)[^\\\n]){1,4000})(?=\2)/g,
  /^(?:export )?(?<name>[A-Z][A-Z\d_]{1,80})=(?<value>[^\r\n]{1,4000})/gm,
  // The value ends before the brackets of a Markdown link, and the full stop of a sentence.
  /[?&;](?<name>[\w-]{1,80})=(?<value>(?:(?!\]\(|\)(?!\w))[^\s&#"'<>]){8,4000}(?<![.,]))/g,
  /<(?<name>[\w-]{1,80})>(?<value>[^<\s]{1,4000})(?=<\/\k<name>>)/g,
  // Only a value with letters and digits counts here, so that prose about passwords stays.
  /\b(?<name>(?:(?:api|secret|licen[cs]e) )?[\w-]{3,80}) ?[:=] (?<value>(?=\S{0,200}\d)(?=\S{0,200}[a-z])[\w!@#$%^&*+/=-]{12,200})/gi,
];

export const maskText = (text: string): string => replaceSecrets(text, () => MASK);

export function replaceSecrets(text: string, replace: (secret: string) => string): string {
  const maskPair = (pair: string, ...rest: unknown[]) => {
    const { name, value } = rest.at(-1) as { name: string; value: string };
    // A bare token in a link or a sentence is one that the agent is meant to use.
    return holdsSecret(name, value, /^[?&;]|^token ?[:=] /i.test(pair))
      ? pair.slice(0, -value.length) + replace(value)
      : pair;
  };
  const named = PAIRS.reduce((masked, pattern) => masked.replace(pattern, maskPair), text);
  return FORMS.reduce((masked, pattern) => masked.replace(pattern, (secret) => replace(secret)), named);
}
