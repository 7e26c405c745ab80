import { identifierWords } from '../../util/text.js';
import { slug } from './namespaces.js';
import { isParameter, literalWords, type Operation } from './operations.js';
import { plural, singular } from './words.js';

/** What an operation does, in words. */
export interface Wording {
  readonly verb: string;
  readonly noun: readonly string[];
}

/** Segments that only sort a plugin's routes. */
const FILLERS = /^(actions|api|bulk)$/;

/** `POST /orders/{id}/refunds` creates an "order refund". */
export function wordingOf({ route, kind, verb }: Operation): Wording {
  const phrases = route.segments
    .filter((segment) => !FILLERS.test(segment) && !isLookup(segment))
    .map((segment) => literalWords([segment]).filter((word) => word !== verb))
    .filter((words) => words.length > 0);
  const isItem = isParameter(route.segments.at(-1) ?? '');
  const isOne = isItem || kind === 'create' || endsInItemAction(route.segments, verb);
  const isMany = (kind === 'list' && !verb) || route.segments.includes('bulk');
  const noun = phrases.flatMap((words, at) => {
    const last = words.at(-1) as string;
    const isHead = at === phrases.length - 1;
    return words.with(-1, isHead && isMany ? plural(last) : isHead && !isOne ? last : singular(last));
  });
  // `/podcasts/{id}/podcast-episodes` says it once.
  return { verb: verb ?? (kind === 'action' ? 'send' : kind), noun: [...new Set(noun)] };
}

/** A verb-first name for each operation. Of two that would share one, the one with fewer parameters keeps it. */
export function namesOf(operations: readonly Operation[]): Map<Operation, string> {
  const names = new Map<Operation, string>();
  const taken = new Set<string>();
  const rank = ({ route, method }: Operation) =>
    `${Object.keys(route.parameters).length}${Number(route.segments.some(isLookup))} ${route.path} ${method}`;
  // Sorted, so that a name does not depend on the order in which a plugin registers its routes.
  for (const operation of operations.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1))) {
    const { route, method } = operation;
    const { verb, noun } = wordingOf(operation);
    const plain = `${slug(route.namespace)}/${[verb, ...noun].join('-')}`;
    const parameter = Object.keys(route.parameters).at(-1);
    const specific = parameter ? `${plain}-by-${identifierWords(parameter).join('-')}` : plain;
    let name = [plain, specific, `${specific}-${method.toLowerCase()}`].find((each) => !taken.has(each));
    for (let count = 2; !name || taken.has(name); count++) name = `${specific}-${count}`;
    taken.add(name);
    names.set(operation, name);
  }
  return names;
}

/** The resource at the top of its path. Routes that are only a verb go under the namespace. */
export function groupOf({ route, verb }: Operation): { slug: string; words: string[] } {
  const top = route.segments.find((each) => !FILLERS.test(each) && literalWords([each]).length > 0) ?? '';
  const words = verb && identifierWords(top).includes(verb) ? [] : identifierWords(top);
  return { slug: slug([route.namespace, ...words].join(' ')), words };
}

/** As in `/events/by-slug/{slug}`. */
function isLookup(segment: string): boolean {
  return /^by[-_]/.test(segment);
}

function endsInItemAction(segments: readonly string[], verb: string | undefined): boolean {
  return segments.at(-1) === verb && isParameter(segments.at(-2) ?? '');
}
