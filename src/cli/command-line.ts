import type { Adapter } from '../adapter/adapter.js';
import { OPTIONS, type OptionSpec } from '../config/options.js';
import { namedConfigPath, overridesOf } from '../config/resolve.js';
import type { OptionKey } from '../config/schema.js';
import { parseAddress } from '../sources/wordpress/address.js';
import type { CommandContext } from './context.js';

/** Settings that take the place of this process's. An undefined one is left out. */
export type Chosen = Partial<Record<OptionKey, unknown>>;

/**
 * The flags that give another process the settings of this one, from any folder and without its environment.
 * They hold no credentials.
 */
export function equivalentFlags(
  { flags, configFile }: CommandContext,
  { settings, env }: Adapter,
  chosen: Chosen = {},
): string[] {
  const config = namedConfigPath({ configFile, env });
  // Not the default config file's lists, which the other process follows by itself.
  const given = { ...overridesOf({ flags, env }), ...chosen };
  // This refuses an address that holds a password.
  if (settings.site && !settings.sites) parseAddress(settings.site);
  return [
    ...(config ? ['--config', config] : []),
    ...OPTIONS.flatMap((option) => wordsOf(option, given[option.key])),
  ];
}

/** Also true of a proxy that is written without a scheme. */
export function hasPassword(address: string): boolean {
  return /^([a-z][\w+.-]*:\/\/)?[^/\\:@]*:[^/\\].*@/i.test(address);
}

function wordsOf({ flag, kind }: OptionSpec, value: unknown): string[] {
  if (value === undefined) return [];
  if (kind === 'toggle') return value === !flag.startsWith('--no-') ? [flag] : [];
  const values = kind === 'paths' ? (value as string[]) : [String(value)];
  // An address with a password, such as a store's, stays in the environment.
  return values.filter((each) => !hasPassword(each)).flatMap((each) => [flag, each]);
}
