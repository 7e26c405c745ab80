import type { Adapter } from '../adapter/adapter.js';
import { OPTIONS, type OptionSpec } from '../config/options.js';
import { configPath } from '../config/resolve.js';
import { parseAddress } from '../sources/wordpress/address.js';
import type { CommandContext } from './context.js';

/**
 * The flags that give another process the settings of this one, from any folder and without its environment.
 * They hold no credentials.
 */
export function equivalentFlags({ flags, configFile }: CommandContext, { settings, env }: Adapter): string[] {
  const config = configPath({ configFile, env });
  const isGiven = ({ key, variable }: OptionSpec) =>
    key in flags || Boolean(env[variable]?.trim() || (key === 'site' && env.WP_API_URL?.trim()));
  // This refuses an address that holds a password.
  if (settings.site && !settings.sites) parseAddress(settings.site);
  return [
    ...(config ? ['--config', config] : []),
    ...OPTIONS.filter(isGiven).flatMap((option) => wordsOf(option, settings[option.key])),
  ];
}

function wordsOf({ flag, kind }: OptionSpec, value: unknown): string[] {
  if (kind === 'toggle') return value === !flag.startsWith('--no-') ? [flag] : [];
  const values = kind === 'paths' ? (value as string[]) : [String(value)];
  // An address with a password, such as a store's, stays in the environment.
  const hasPassword = (text: string) => URL.canParse(text) && new URL(text).password !== '';
  return values.filter((each) => !hasPassword(each)).flatMap((each) => [flag, each]);
}
