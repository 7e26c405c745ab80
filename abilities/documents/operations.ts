import { AdapterError } from '../../src/util/errors.js';
import { invalid, refusal } from '../support/refusal.js';
import type { Operation } from './format.js';

export type Place<Part> =
  | { readonly before: Part }
  | { readonly after: Part }
  | { readonly into: Part; readonly at: 'start' | 'end' };

const PLACE = ['before', 'after', 'into', 'at'] as const;
const SOURCE = ['markdown', 'markup', 'pattern'] as const;
const TAKES: Record<Operation['action'], readonly (keyof Operation)[]> = {
  insert: [...PLACE, ...SOURCE],
  replace: ['ref', 'through', ...SOURCE],
  copy: ['ref', 'through', ...PLACE, 'attributes', 'markdown'],
  move: ['ref', 'through', ...PLACE],
  remove: ['ref', 'through'],
  set: ['ref', 'attributes', 'markdown'],
};

/** Checks and applies each operation, and gives the parts that were added or changed. An error names its operation. */
export async function applyInOrder<Part>(
  operations: readonly Operation[],
  apply: (operation: Operation) => Promise<readonly Part[]>,
): Promise<Set<Part>> {
  const touched = new Set<Part>();
  for (const [index, operation] of operations.entries()) {
    try {
      requireComplete(operation);
      for (const part of await apply(operation)) touched.add(part);
    } catch (error) {
      if (!(error instanceof AdapterError)) throw error;
      const { code, message, hint, details } = error;
      const text = `operations[${index}]: ${message.replace(' Nothing was changed.', '')} Nothing was changed.`;
      throw new AdapterError(code, text, { hint, details, cause: error });
    }
  }
  return touched;
}

/** Where the operation puts its parts. Undefined if it does not say. */
export function placeOf<Part>(
  { before, after, into, at }: Operation,
  root: Part,
  find: (ref: string) => Part,
): Place<Part> | undefined {
  if (before !== undefined) return { before: find(before) };
  if (after !== undefined) return { after: find(after) };
  if (into === undefined && at === undefined) return undefined;
  return { into: into === undefined ? root : find(into), at: at ?? 'end' };
}

export const anchorOf = <Part>(place: Place<Part>): Part =>
  'before' in place ? place.before : 'after' in place ? place.after : place.into;

export const hasChanges = ({ attributes = {}, markdown }: Operation): boolean =>
  markdown !== undefined || Object.keys(attributes).length > 0;

export const staleRef = (fault: string): AdapterError =>
  refusal('stale_ref', `${fault} since the outline was read`, 'Get its new ref from wp/get-outline.');

function requireComplete(operation: Operation): void {
  const { action, ref, through, before, after, into, at } = operation;
  const extra = Object.keys(operation).find(
    (key) => key !== 'action' && !TAKES[action].includes(key as keyof Operation),
  );
  const instead =
    action === 'insert' && extra === 'attributes'
      ? ' To add one like a neighbour, copy that with attributes.'
      : '';
  if (extra) throw invalid(`${action} takes no ${extra}`, `It takes ${TAKES[action].join(', ')}.${instead}`);
  if (action !== 'insert' && ref === undefined)
    throw invalid('It needs the ref of a block', 'wp/get-outline gives the refs.');
  const places = [before, after, into ?? at].filter((each) => each !== undefined).length;
  if (places > 1) throw invalid('Give one place: before, after or into');
  if (action === 'move' && places === 0) throw invalid('move needs a place: before, after, into or at');
  const sources = SOURCE.filter((key) => operation[key] !== undefined).length;
  if ((action === 'insert' || action === 'replace') && sources !== 1)
    throw invalid(`${action} needs one of markdown, markup and pattern`);
  if (action === 'set' && !hasChanges(operation)) throw invalid('set needs attributes or markdown');
  if (action === 'copy' && through !== undefined && hasChanges(operation))
    throw invalid(
      'attributes and markdown change the copy of one block',
      'Copy the run, and then set its blocks.',
    );
}
