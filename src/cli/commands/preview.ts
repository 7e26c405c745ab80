import type { Adapter } from '../../adapter/adapter.js';
import type { Registration } from '../../authoring/plugin/registration.js';
import { previewAbility } from '../../authoring/preview/preview.js';
import { formatPreview } from '../../authoring/preview/text.js';
import { canonicalName } from '../../catalog/names.js';
import { allProfiles } from '../../config/profiles.js';
import { profileRestriction, type Restriction } from '../../settings/session-settings.js';
import { AdapterError } from '../../util/errors.js';
import { jsonOutput, type SourceOptions, withAuthorSource } from '../author-source.js';
import type { CommandAction } from '../context.js';

function audiencesOf(adapter: Adapter) {
  const { settings } = adapter;
  const restrictions: Restriction[] = [
    { origin: '--exposure opt-in', scope: { exposure: 'opt-in' } },
    ...[...allProfiles(settings).keys()].map((name) => profileRestriction(settings, name)),
  ];
  return new Map(restrictions.map((narrowing) => [narrowing.origin, adapter.session([narrowing])]));
}

function assertListed(registrations: readonly Registration[], typed: string): void {
  const attempts = registrations.filter(({ name }) => canonicalName(name) === canonicalName(typed));
  const { name, rejection, hidden } = attempts.find((attempt) => !attempt.rejection) ?? attempts[0] ?? {};
  const hint = '`lint --plugin` shows the fix.';
  if (rejection)
    throw new AdapterError('ability_rejected', `WordPress rejected ${name}: ${rejection}`, { hint });
  if (hidden) throw new AdapterError('ability_hidden', `REST does not list ${name}: ${hidden}`, { hint });
}

export const preview: CommandAction<SourceOptions & { query?: string }> = (context) =>
  withAuthorSource(context, async ({ adapter, plugin }) => {
    const [name = ''] = context.args;
    const { query, json } = context.options;
    assertListed(plugin?.registrations ?? [], name);
    const seen = await previewAbility(adapter.session(), name, { query, audiences: audiencesOf(adapter) });
    // An ability that is derived from a route has no permission callback of its own to ask.
    const isRegistered = plugin?.registrations.some((each) => each.name === seen.name);
    const result = { ...seen, roles: isRegistered ? await plugin?.site.permissions(seen.name) : undefined };
    return { output: json ? jsonOutput(result) : [formatPreview(result)] };
  });
