import { UsageError } from '../util/errors.js';
import type { CommandAction } from './context.js';

/** The flags that describe the embedded site. */
export interface PluginOptions {
  readonly plugin?: readonly string[];
  readonly setup?: string;
  readonly environment?: string;
  readonly as?: string;
}

/** Without `--plugin` they would be ignored, and `--as subscriber` would run on a live site as its admin. */
export function assertNoPluginFlags(options: PluginOptions): void {
  const flag = (['as', 'setup', 'environment'] as const).find((name) => options[name] !== undefined);
  if (flag) throw new UsageError(`--${flag} needs --plugin.`, 'It applies only to the embedded site.');
}

/** Lets a command for live sites take `--plugin`. The embedded site's code is loaded only when it is given. */
export function withPlugins<Options>(action: CommandAction<Options>): CommandAction<Options & PluginOptions> {
  return async (context) => {
    if (context.options.plugin) return (await import('./plugin-site.js')).onPluginSite(context, action);
    assertNoPluginFlags(context.options);
    return action(context);
  };
}
