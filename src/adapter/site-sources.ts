import { maskResult } from '../calls/secrets/mask.js';
import { BUILT_IN, DERIVED } from '../catalog/origin.js';
import type { Settings } from '../config/schema.js';
import type { RestClient } from '../site/rest.js';
import { lazySource } from '../sources/lazy-source.js';
import type { Mask } from '../sources/routes/behaviour.js';
import type { RouteSettings } from '../sources/routes/source.js';
import type { Source } from '../sources/source.js';
import { WordPressSource } from '../sources/wordpress/source.js';
import { asObject } from '../util/json.js';
import { routeSettingsOf } from './route-settings.js';

const mask: Mask = (value, ability) => asObject(maskResult(value, ability, undefined).value);

/** Every source of a WordPress site. `wordpress` is also the site's REST client, signed in as the caller. */
export function sourcesOf(wordpress: WordPressSource, settings: () => Settings): [Source, ...Source[]] {
  return [
    wordpress,
    builtInSource(wordpress, settings().builtin),
    routeSource(wordpress, () => routeSettingsOf(settings())),
  ];
}

/** Snapshot files, an embedded site, or a plugin that its author is editing, whose routes are read afresh each time. */
export function localSourcesOf(
  source: Source | (Source & RestClient),
  settings: () => Settings,
): [Source, ...Source[]] {
  if (source instanceof WordPressSource) return sourcesOf(source, settings);
  if (!('request' in source)) return [source];
  return [source, routeSource(source, () => ({ ...routeSettingsOf(settings()), maxAgeMs: 0 }))];
}

function builtInSource(wordpress: WordPressSource, isListed: boolean): Source {
  const create = async () => {
    const [{ BuiltinSource }, { BUILTINS }] = await Promise.all([
      import('../sources/builtin-source.js'),
      import('../../abilities/index.js'),
    ]);
    return new BuiltinSource(wordpress, BUILTINS, isListed);
  };
  return lazySource(BUILT_IN, () => isListed, create);
}

function routeSource(rest: RestClient, settings: () => RouteSettings): Source {
  const cacheKey = () => {
    const { namespaces, schemas } = settings();
    return namespaces.length + Object.keys(schemas).length > 0 ? [namespaces, schemas] : undefined;
  };
  const create = async () => {
    const { RouteSource } = await import('../sources/routes/source.js');
    return new RouteSource(rest, settings, mask);
  };
  return lazySource(DERIVED, cacheKey, create);
}
