import * as z from 'zod';
import { previewDialect } from '../../authoring/preview/preview.js';
import { needsConfirmation } from '../../calls/confirmation/confirmations.js';
import type { Ability } from '../../catalog/ability.js';
import { toolName } from '../../catalog/names.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { allProfiles } from '../../config/profiles.js';
import type { View } from '../../policy/view.js';
import { loadTokenCounter, toModelText } from '../../results/tokens.js';
import { compileSchema, DIALECTS, SchemaError } from '../../schema/index.js';
import { isContainer, own, pointerTo } from '../../schema/json.js';
import { describeAbility, repaired } from '../../surfaces/common/card.js';
import { endpoint, viewpoint } from './endpoint.js';

const named = { ...viewpoint, name: z.string() };

/** Only the companion knows which plugin registered an ability. The namespace is the next best. */
export function pluginOf(ability: Ability, snapshot: Snapshot): string {
  if (ability.origin.shipped) return ability.origin.name;
  return own(snapshot.facts.companion?.plugins, ability.name) || ability.namespace;
}

export function rowOf(ability: Ability, view: View) {
  const { name, effect, groups, card } = ability;
  const verdict = view.verdict(ability);
  return {
    name,
    effect,
    groups,
    summary: card.summary,
    plugin: pluginOf(ability, view.snapshot),
    hidden: verdict.visible ? undefined : { rule: verdict.rule, reason: verdict.reason },
  };
}

export function byName(abilities: readonly Ability[]): Ability[] {
  return abilities.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

/** An admin may look at what is hidden from agents. */
export function find(view: View, name: string): Ability {
  const ability = view.lookup(name);
  if (!ability) throw view.notFound(name);
  return ability;
}

export const abilities = endpoint(viewpoint, async (workbench, input) => {
  const { view } = await workbench.look(input);
  const rows = byName(view.snapshot.abilities).map((ability) => rowOf(ability, view));
  return { abilities: [...rows.filter(({ hidden }) => !hidden), ...rows.filter(({ hidden }) => hidden)] };
});

export const ability = endpoint(named, async (workbench, input) => {
  const { session, site, view } = await workbench.look(input);
  const found = find(view, input.name);
  const { settings } = session;
  const described = await describeAbility(found, { settings, maxTokens: settings.maxResultTokens });
  const inputSchema = repaired(found.inputSchema, found.fixedArguments);
  return {
    ...rowOf(found, view),
    label: found.label,
    card: found.card,
    effectReason: found.effectReason,
    access: view.access(found),
    confirmation: needsConfirmation(found, settings) && (settings.requireHuman ? 'by a person' : 'needed'),
    tool: toolName(found.name, settings.maxNameLength),
    location: workbench.plugin?.inspected?.locator.locate(found.name),
    profiles: [...allProfiles(workbench.adapter.settings).keys()].map((name) => ({
      name,
      visible: workbench.session(name).viewOf(site, view.snapshot).verdict(found).visible,
    })),
    described,
    describedTokens: (await loadTokenCounter())(toModelText(described)),
    input: inputSchema instanceof SchemaError ? {} : inputSchema,
  };
});

/** Pointers to what an author wrote and WordPress does not list. */
function missingFrom(listed: unknown, written: unknown, pointer = ''): string[] {
  if (!isContainer(listed) || !isContainer(written)) return [];
  const kept = new Map(Object.entries(listed));
  return Object.entries(written).flatMap(([key, child]) =>
    kept.has(key) ? missingFrom(kept.get(key), child, pointerTo(pointer, key)) : pointerTo(pointer, key),
  );
}

export const schema = endpoint({ ...named, dialect: z.enum(DIALECTS) }, async (workbench, input) => {
  const { session, view } = await workbench.look(input);
  const found = find(view, input.name);
  const { dialect } = input;
  const preview = previewDialect(session, found, dialect, await loadTokenCounter());
  const listed = found.definition.input_schema ?? null;
  const written = workbench.plugin?.inspected?.registered.find(({ name }) => name === found.name);
  const original = written?.input_schema ?? listed;
  const [isAsWritten, unlisted] = [written !== undefined, missingFrom(listed, original)];
  if ('leftOut' in preview) return { original, isAsWritten, unlisted, leftOut: preview.leftOut };
  const compiled = compileSchema(found.inputSchema, { dialect, fixed: found.fixedArguments }).schema;
  return {
    original,
    isAsWritten,
    unlisted,
    compiled,
    repairs: preview.repairs,
    tool: preview.tool,
    tokens: preview.tokens,
  };
});
