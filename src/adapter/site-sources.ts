import { BUILTINS } from '../../abilities/index.js';
import { maskResult } from '../calls/secrets/mask.js';
import type { Settings } from '../config/schema.js';
import type { RestClient } from '../site/rest.js';
import { BuiltinSource } from '../sources/builtin-source.js';
import type { Mask } from '../sources/routes/records.js';
import { RouteSource } from '../sources/routes/source.js';
import type { Source } from '../sources/source.js';
import { WordPressSource } from '../sources/wordpress/source.js';
import { asObject } from '../util/json.js';
import { routeSettingsOf } from './route-settings.js';

const mask: Mask = (value, ability) => asObject(maskResult(value, ability, undefined).value);

/** Every source of a WordPress site. `wordpress` is also the site's REST client, signed in as the caller. */
export function sourcesOf(wordpress: WordPressSource, settings: () => Settings): [Source, ...Source[]] {
  return [
    wordpress,
    new BuiltinSource(wordpress, BUILTINS, settings().builtin),
    new RouteSource(wordpress, () => routeSettingsOf(settings()), mask),
  ];
}

/** Snapshot files, an embedded site, or a plugin that its author is editing, whose routes are read afresh each time. */
export function localSourcesOf(
  source: Source | (Source & RestClient),
  settings: () => Settings,
): [Source, ...Source[]] {
  if (source instanceof WordPressSource) return sourcesOf(source, settings);
  if (!('request' in source)) return [source];
  return [source, new RouteSource(source, () => ({ ...routeSettingsOf(settings()), maxAgeMs: 0 }), mask)];
}
