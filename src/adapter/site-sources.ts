import { BUILTINS } from '../../abilities/index.js';
import type { Source } from '../catalog/source.js';
import type { Settings } from '../config/schema.js';
import { BuiltinSource } from '../sources/builtin-source.js';
import type { WordPressSource } from '../sources/wordpress/source.js';

/** Every source of a WordPress site. `wordpress` is also the site's REST client, signed in as the caller. */
export function sourcesOf(wordpress: WordPressSource, settings: Settings): [Source, ...Source[]] {
  return [wordpress, new BuiltinSource(wordpress, BUILTINS, settings.builtin)];
}
