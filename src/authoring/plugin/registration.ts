import type { AbilityDefinition } from '../../catalog/ability.js';
import { valueAt } from '../../util/json.js';
import type { Location } from '../lint/model.js';

/** One call of `wp_register_ability()` by a plugin, and what came of it. */
export interface Registration {
  readonly name: string;
  /** Why WordPress refused it, in WordPress's words. */
  readonly rejection?: string | undefined;
  /** Why REST does not list it. */
  readonly hidden?: string | undefined;
  /** Where the call stands. */
  readonly location?: Location | undefined;
}

interface Call {
  readonly name: string;
  readonly is_category: boolean;
  /** As PHP knows it. */
  readonly file: string;
  readonly line: number;
  /** The files that led to it. */
  readonly callers: readonly string[];
}

/** What probe.php reports. */
export interface ProbeReport {
  /** As REST lists them. */
  readonly listed: readonly AbilityDefinition[];
  /** As they were registered, those hidden from REST included. */
  readonly registered: readonly AbilityDefinition[];
  readonly calls: readonly (Call & { readonly keys: readonly string[] })[];
  readonly complaints: readonly (Call & { readonly message: string })[];
  /** The plugin waits for the hook's name from before WordPress 6.9. */
  readonly old_hook: boolean;
  readonly namespaces: readonly string[];
}

function whyHidden({ meta }: AbilityDefinition, keys: readonly string[]): string {
  if (valueAt(meta, 'show_in_rest') === true) return 'a filter takes it out of the list.';
  if (keys.includes('show_in_rest')) return 'show_in_rest stands beside meta, and belongs inside it.';
  if (valueAt(meta, 'mcp.public')) return 'meta.mcp.public does not imply meta.show_in_rest.';
  return 'meta.show_in_rest is not true.';
}

export function registrationsIn(
  report: ProbeReport,
  locate: (file: string, line: number) => Location | undefined,
): Registration[] {
  const placeOf = ({ name, file, line }: Call) => ({ name, location: locate(file, line) });
  const { calls, complaints } = report;
  const listed = new Set(report.listed.map(({ name }) => name));
  const registered = new Map(report.registered.map((definition) => [definition.name, definition]));
  const accepted = calls.flatMap((call) => {
    const definition = registered.get(call.name);
    if (!definition) return [];
    return { ...placeOf(call), hidden: listed.has(call.name) ? undefined : whyHidden(definition, call.keys) };
  });
  const rejected = complaints
    .filter(
      ({ name, is_category, message }) =>
        !is_category && (!registered.has(name) || message.includes('already registered')),
    )
    .map((complaint) => {
      const cause = complaints.find(
        ({ name, is_category }) => is_category && complaint.message.includes(`category "${name}"`),
      );
      const rejection = complaint.message + (cause ? ` The category was rejected: ${cause.message}` : '');
      return { ...placeOf(complaint), rejection };
    });
  return [...accepted, ...rejected];
}
