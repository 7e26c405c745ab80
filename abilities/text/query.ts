import { boolean, list, string } from '../support/schema.js';

export interface TextQuery {
  find: string;
  ignore_case?: boolean;
  whole_words?: boolean;
  in?: (string | number)[];
}

export const QUERY_INPUT = {
  find: string('The text as a visitor reads it, or an address. No markup.', {
    minLength: 1,
    maxLength: 1000,
  }),
  ignore_case: boolean('Also matches it in other case.'),
  whole_words: boolean('Does not match it inside a longer word.'),
  in: {
    ...list(
      'Only these places, by the kind and id that wp/find-text gives, such as "page 12" or "option acme_settings".',
      { type: ['string', 'integer'] },
    ),
    minItems: 1,
  },
};

export const countMatches = (hits: readonly { readonly matches: readonly unknown[] }[]): number =>
  hits.reduce((sum, { matches }) => sum + matches.length, 0);
