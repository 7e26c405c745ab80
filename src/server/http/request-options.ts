import type { IncomingHttpHeaders } from 'node:http';
import { distance } from 'fastest-levenshtein';
import { ConfigError, unknownName } from '../../config/errors.js';
import { parseWith } from '../../config/parse.js';
import { findProfile } from '../../config/profiles.js';
import { type Settings, scopeSchema } from '../../config/schema.js';
import { splitList } from '../../config/values.js';
import type { Restriction } from '../../settings/session-settings.js';
import { Refusal } from './refusal.js';

/** Patterns are not among these, since a stranger's regular expression could hold up every caller. */
const LIMITS = [
  'groups',
  'disable-groups',
  'namespace',
  'category',
  'allow',
  'read-only',
  'confirm',
  'require-human',
];
const PARAMETERS = [...LIMITS, 'profile', 'site'];
const HEADER_PREFIX = 'x-mcp-';

/** What a request asks of its connection. */
export interface RequestOptions {
  readonly restrictions: readonly Restriction[];
  /** Names to choose among the sites that the caller has. */
  readonly sites: readonly string[] | undefined;
}

export interface OptionSources {
  readonly profile: string | undefined;
  readonly query: URLSearchParams;
  readonly headers: IncomingHttpHeaders;
}

/** Each value is a layer of its own, so none can undo another. A mistyped one is refused: it would limit nothing. */
export function requestOptionsOf(
  { profile, query, headers }: OptionSources,
  settings: Settings,
): RequestOptions {
  const given = [
    ...[...query].map(([name, value]) => ({ name, value, origin: `?${name}=` })),
    ...Object.entries(headers)
      .filter(([header]) => header.startsWith(HEADER_PREFIX))
      .map(([header, value]) => ({
        name: header.slice(HEADER_PREFIX.length),
        value: String(value),
        origin: header,
      }))
      // Other programs use the prefix too.
      .filter(({ name }) => PARAMETERS.some((known) => distance(squashed(known), squashed(name)) <= 1)),
  ];
  const restrictions = profile === undefined ? [] : [profileNamed(settings, profile, 404)];
  let sites: string[] | undefined;
  for (const { name: typed, value, origin } of given) {
    const name = PARAMETERS.find((known) => squashed(known) === squashed(typed));
    if (!name) throw invalid(unknownName('parameter', typed, PARAMETERS));
    const values = splitList(value.toLowerCase());
    if (values.length === 0) throw invalid(`${origin} needs a value.`);
    if (name === 'site') sites = [...new Set(values)].filter((each) => sites?.includes(each) ?? true);
    else if (name === 'profile') restrictions.push(profileNamed(settings, value, 400));
    else
      restrictions.push({
        origin,
        scope: refusing(400, () => parseWith(scopeSchema, { [name]: value }, () => origin)),
      });
  }
  return { restrictions, sites };
}

export function profileNamed(settings: Settings, name: string, status: number): Restriction {
  return {
    origin: `profile ${name.toLowerCase()}`,
    scope: refusing(status, () => findProfile(settings, name)),
  };
}

function squashed(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, '');
}

function refusing<T>(status: number, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof ConfigError ? invalid(error.message, status) : error;
  }
}

function invalid(message: string, status = 400): Refusal {
  return new Refusal(status, 'invalid_limit', message);
}
