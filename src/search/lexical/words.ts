import { stemmer } from 'stemmer';

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
const WORD = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const LONGEST_WORD = 40;

const STOP_WORDS = new Set(
  `a about also am an and any anything are as at be been being but by can cannot could did do does doing dont e eg
  etc for from g had has have having he hello her here hers hey hi him his how i if im in into is it its ive just
  kindly like me might mine must my need needs no not of off on onto or our ours out please really s shall she
  should so some something such t than thank thanks that the their them then there these they this those to too up
  us very via want wants was we were what whats when where whether which while who whom whose why will with would
  you your yours`.split(/\s+/),
);

/** Words that the stemmer would merge with a different one, or keep from their own plural. */
const OWN_STEMS = new Map(
  Object.entries({
    activities: 'activity',
    activity: 'activity',
    booking: 'booking',
    bookings: 'booking',
    customer: 'customer',
    customers: 'customer',
    general: 'general',
    news: 'news',
    setting: 'setting',
    settings: 'setting',
    statuses: 'statu',
  }),
);

/** Lower-case words without accents. Scripts that use no spaces give overlapping pairs of characters. */
export function words(text: string): string[] {
  if (!/[^\0-\x7f]/.test(text)) return dropApostrophes(text).match(/[a-z0-9]{1,40}/g) ?? [];
  const folded = dropApostrophes(text.normalize('NFKD'))
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
  return [...folded.matchAll(WORD)].flatMap(([word, unspaced]) =>
    unspaced ? pairs([...unspaced]) : word.slice(0, LONGEST_WORD),
  );
}

/** Puts spaces between the words of `getPostID` or `get_post-id`. */
export function spaced(identifier: string): string {
  return identifier.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/[-_./]+/g, ' ');
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

export function stem(word: string): string {
  return OWN_STEMS.get(word) ?? stemmer(word);
}

function dropApostrophes(text: string): string {
  return text.toLowerCase().replace(/['’](s\b)?/g, '');
}

function pairs(characters: string[]): string[] {
  return characters.length === 1 ? characters : characters.slice(1).map((next, at) => characters[at] + next);
}
