import type { ActivePack } from '../../src/packs/active.js';
import type { RestClient } from '../../src/site/rest.js';
import { asStrings, type JsonObject, valueAt } from '../../src/util/json.js';
import { unlessMissing } from '../support/rest.js';

export interface Language {
  readonly code: string;
  readonly name: string;
  readonly locale: string;
  readonly home: string;
  readonly isDefault: boolean;
}

/** The languages of a multilingual site. */
export interface Languages {
  readonly all: readonly Language[];
  /** The REST parameter that names one. */
  readonly parameter: string;
  /** Whether a post's address shows its language. Undefined if this user may not read that setting. */
  readonly inAddress: boolean | undefined;
  /** What each save copies to a post's translations, in the plugin's words. */
  readonly synchronised: readonly string[];
}

export async function surveyLanguages(
  rest: RestClient,
  packs: readonly ActivePack[],
): Promise<Languages | undefined> {
  const rules = packs.findLast(({ languages }) => languages)?.languages;
  if (!rules) return undefined;
  const { route, fields, parameter, in_address } = rules;
  const [list, settings] = await Promise.all(
    [route, in_address.route].map((each) => rest.request({ route: each }).catch(unlessMissing)),
  );
  const all = Object.values(list?.body ?? []).map((each): Language => {
    const text = (path: string) => String(valueAt(each, path));
    const isDefault = valueAt(each, fields.is_default) === true;
    return {
      code: text(fields.code),
      name: text(fields.name),
      locale: text(fields.locale),
      home: text(fields.home),
      isDefault,
    };
  });
  const inAddress = settings && Boolean(valueAt(settings.body, in_address.path));
  const synchronised = rules.synchronised ? asStrings(valueAt(settings?.body, rules.synchronised)) : [];
  return all.length > 0 ? { all, parameter, inAddress, synchronised } : undefined;
}

/** The language of a post as WordPress gives it: from the companion, or else from its address. Undefined if neither tells. */
export function languageOf(
  { companion_language, link }: JsonObject,
  { all, parameter, inAddress }: Languages,
): string | undefined {
  if (companion_language !== undefined) return String(companion_language ?? '') || undefined;
  const address = String(link);
  const named = URL.canParse(address) ? new URL(address).searchParams.get(parameter) : null;
  const [best] = all
    .filter(({ code, home }) => (named ? code === named : address.startsWith(home)))
    .toSorted((a, b) => b.home.length - a.home.length);
  // The default language's address may have no mark, and then looks like that of a site that marks none.
  return best && (inAddress || !best.isDefault) ? best.code : undefined;
}
