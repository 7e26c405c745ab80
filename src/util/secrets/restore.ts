import { AdapterError } from '../errors.js';
import { ANY_MASK, hasMask, MASK, maskText, replaceSecrets } from './text.js';

const CONTEXT_LENGTH = 500;

/** The text on each side of a mask, without the escapes of HTML and Markdown. */
interface Place {
  readonly before: string;
  readonly after: string;
}

/**
 * Puts the secrets of `original` back into a text that was made from its masked form. A secret goes back only into
 * the same address or after the same name, so it cannot be moved to another host, or to where it would be shown.
 */
export function restoreSecrets(text: string, original: string): string {
  if (!hasMask(text)) return text;
  const { masked, secrets } = takeSecrets(original);
  const known = placesIn(masked).map((place, index) => ({ ...place, secret: secrets[index] ?? MASK }));
  const chosen = placesIn(text).map((place) => {
    const [best, ...others] = known
      .filter((each) => addressAround(each) === addressAround(place))
      .map((each) => ({ secret: each.secret, score: sharedLength(each, place) }))
      .sort((a, b) => b.score - a.score);
    if (!best || others.some(({ secret, score }) => score === best.score && secret !== best.secret))
      throw maskedValue();
    return best.secret;
  });
  let index = 0;
  const restored = text.replace(ANY_MASK, () => chosen[index++] ?? MASK);
  const shown = maskText(restored);
  if (hasMask(restored) || chosen.some((secret) => shown.includes(secret) && !text.includes(secret)))
    throw maskedValue();
  return restored;
}

export function maskedValue(): AdapterError {
  return new AdapterError(
    'masked_value',
    `The input holds ${MASK}, which is not the real value. Nothing was sent.`,
    {
      hint: 'Leave that field out. In the text of a post, leave the mask in the address or after the name where it was. If the value must be sent, a person must make this change.',
    },
  );
}

/** The text with masks, and the secret behind each mask. */
function takeSecrets(text: string): { masked: string; secrets: string[] } {
  const found: string[] = [];
  const numbered = replaceSecrets(text, (secret) => `[ \0${found.push(secret) - 1}\0 ]`);
  const secrets: string[] = [];
  // One secret may hold another, as a line of an .env file may hold an address with a password.
  const marker = /\[ \0(\d+)\0 \]/g;
  const secretAt = (at: string): string =>
    (found[Number(at)] ?? '').replace(marker, (_, inner) => secretAt(inner));
  const masked = numbered.replace(ANY_MASK, '').replace(marker, (_, at) => {
    secrets.push(secretAt(at));
    return MASK;
  });
  return { masked, secrets };
}

function placesIn(text: string): Place[] {
  const plain = text.replace(ANY_MASK, '\0').replace(/\\|(?<=&)(amp|#0?38);/g, '');
  return [...plain.matchAll(/\0/g)].map(({ index }) => ({
    before: plain.slice(Math.max(0, index - CONTEXT_LENGTH), index),
    after: plain.slice(index + 1, index + CONTEXT_LENGTH),
  }));
}

/** The start of the address that a mask is in, and the host after a password. Empty outside an address. */
const addressAround = ({ before, after }: Place): string =>
  `${/[^\s"'<>([*`]*$/.exec(before)?.[0]} ${/^@[\w.-]+/.exec(after)?.[0] ?? ''}`;

function sharedLength(a: Place, b: Place): number {
  let [back, on] = [0, 0];
  while (back < a.before.length && a.before.at(-1 - back) === b.before.at(-1 - back)) back++;
  while (on < a.after.length && a.after[on] === b.after[on]) on++;
  return back + on;
}
