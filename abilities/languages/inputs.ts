import { asObject, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext, WriteContext } from '../../src/writes/context.js';
import type { RecordId } from '../../src/writes/record-type.js';
import type { Post } from '../records/posts/record.js';
import { COMPANION_ROUTE, requireCompanion } from '../support/companion.js';
import { invalid } from '../support/refusal.js';
import { fetchList } from '../support/rest.js';
import { id, integer, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import type { Languages } from './survey.js';

const TRANSLATIONS_ROUTE = `${COMPANION_ROUTE}/translations`;

export interface LanguageInput {
  language?: string;
  translation_of?: number;
}

export const languageInput = ({ languages }: SiteModel, advice: string): JsonObject | undefined =>
  languages && string(`${advice}: ${languages.all.map(({ code, name }) => `${code} (${name})`).join(', ')}.`);

export const translationInput = ({ languages }: SiteModel): JsonObject | undefined =>
  languages && id('The id of the item that this one translates. It needs language.');

/** The code of a language that is given by its code, locale or name. */
export function codeOf(typed: string, { all }: Languages): string {
  const plain = (text: string) => text.trim().normalize().toLowerCase().replace('-', '_');
  const found = all.find(({ code, locale, name }) => [code, locale, name].map(plain).includes(plain(typed)));
  if (found) return found.code;
  throw invalid(
    `The site has no language ${JSON.stringify(typed)}`,
    `It has: ${all.map(({ code }) => code).join(', ')}.`,
  );
}

/** The language fields of a new post. Without a language it takes that of its terms, which the plugin would otherwise swap. */
export async function languageFields(
  { language, translation_of }: LanguageInput,
  fields: JsonObject,
  postType: string,
  model: SiteModel,
  context: AbilityContext,
): Promise<JsonObject> {
  const { languages } = model;
  if (!languages) return {};
  const ofTerms = await languagesOfTerms(fields, model, languages, context);
  const code = language === undefined ? ofTerms?.[0] : codeOf(language, languages);
  if (ofTerms && !ofTerms.includes(code ?? ''))
    throw invalid(
      `Its terms are not all in ${code ?? 'one language'}`,
      'Give terms of its own language, by their ids.',
    );
  if (translation_of === undefined) return { language: code };
  if (language === undefined) throw invalid('translation_of needs language');
  await requireUntranslated(translation_of, String(code), postType, context);
  return { language: code, translation_of };
}

/** Refuses terms of another language than a stored post's. The plugin would swap them, and make any that are missing. */
export async function requireOwnLanguage(
  { id, fields: stored, details }: Post,
  fields: JsonObject,
  model: SiteModel,
  context: AbilityContext,
): Promise<void> {
  const { languages } = model;
  const ofTerms = languages && (await languagesOfTerms(fields, model, languages, context));
  if (!ofTerms || ofTerms.length === languages.all.length) return;
  const isIn = async (code: string) => {
    if (stored.language) return stored.language === code;
    const query = { include: id, status: 'any', [languages.parameter]: code };
    return (
      (await fetchList(context.rest, { id: integer() }, { route: details.postType.route, query })).length > 0
    );
  };
  if ((await Promise.all(ofTerms.map(isIn))).includes(true)) return;
  throw invalid(
    `Its terms are not all in its own language${stored.language ? `, ${stored.language}` : ''}`,
    'Give terms of its own language, by their ids.',
  );
}

/** Links a new post with the one that it translates. */
export async function linkTranslation(
  post: RecordId,
  original: unknown,
  { rest }: WriteContext,
): Promise<void> {
  await rest.request({
    route: `${TRANSLATIONS_ROUTE}/${original}`,
    method: 'POST',
    body: { translation: post },
  });
}

/** The languages that have all of a post's terms, the default first. Undefined if it has no terms. */
async function languagesOfTerms(
  fields: JsonObject,
  { taxonomies }: SiteModel,
  { all, parameter }: Languages,
  context: AbilityContext,
): Promise<string[] | undefined> {
  const used = taxonomies.filter(({ field }) => Object.keys(fields[field] ?? []).length > 0);
  if (used.length === 0) return undefined;
  const hasAll = async (code: string) => {
    const checks = used.map(({ route, field }) => {
      const include = fields[field] as number[];
      const query = { context: 'view', include: include.join(), per_page: 100, [parameter]: code };
      const load = () => fetchList(context.rest, { id: integer() }, { route, query });
      return context
        .once(`terms ${route} ${include} ${code}`, load)
        .then(({ length }) => length === include.length);
    });
    return (await Promise.all(checks)).every(Boolean) ? [code] : [];
  };
  const ordered = all.toSorted((a, b) => Number(b.isDefault) - Number(a.isDefault));
  return (await Promise.all(ordered.map(({ code }) => hasAll(code)))).flat();
}

async function requireUntranslated(
  original: number,
  code: string,
  postType: string,
  context: AbilityContext,
): Promise<void> {
  requireCompanion(context, 'languages', `edit.php?post_type=${postType}`);
  const { type, translations } = asObject(
    (await context.rest.request({ route: `${TRANSLATIONS_ROUTE}/${original}` })).body,
  );
  if (type !== postType)
    throw invalid(`Item ${original} is a ${type}, so its translation needs that post_type`);
  const existing = asObject(translations)[code];
  if (Object.keys(asObject(translations)).length === 0)
    throw invalid(`Item ${original} has no language`, 'A person can give it one in wp-admin.');
  if (existing)
    throw invalid(
      `Item ${original} has a version in ${code} already`,
      `Edit item ${existing} with wp/update-content.`,
    );
}
