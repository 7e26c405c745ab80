import * as z from 'zod';
import type { AbilityDefinition } from '../catalog/ability.js';
import type { Category, Listing } from '../catalog/listing.js';
import type { Snapshot } from '../catalog/snapshot.js';
import { UsageError } from '../util/errors.js';
import { asObject } from '../util/json.js';

const VERSION = 1;

const category = z.looseObject({
  slug: z.string(),
  label: z.string().optional(),
  description: z.string().optional(),
});

/** The published form. Reading is more lenient, so that one bad ability harms only itself. */
export const snapshotSchema = z.looseObject({
  version: z.literal(VERSION).optional(),
  site: z.looseObject({ name: z.string(), url: z.string() }).optional(),
  categories: z.array(category).optional(),
  abilities: z.array(
    z.looseObject({
      name: z.string(),
      label: z.string().optional(),
      description: z.string().optional(),
      category: z.string().optional(),
      input_schema: z.unknown().optional(),
      output_schema: z.unknown().optional(),
      meta: z.unknown().optional(),
    }),
  ),
});

/** What the site itself registered. It names no user, so it is safe to share or commit. */
export function toSnapshotFile(snapshot: Snapshot) {
  const own = snapshot.abilities.filter((ability) => !ability.origin.shipped);
  const used = new Set(own.map((ability) => ability.category));
  return {
    version: VERSION,
    site: snapshot.facts.site,
    categories: snapshot.facts.categories.filter(({ slug }) => used.has(slug)),
    abilities: own.map((ability) => ability.definition),
  };
}

/** Reads a snapshot, or a saved REST list. */
export function fromSnapshotFile(document: unknown, path: string): Listing {
  const { version, abilities, categories, site, code } = asObject(document);
  if (typeof version === 'number' && version > VERSION) {
    throw new UsageError(
      `${path} is a version ${version} snapshot, and this release reads version ${VERSION}.`,
    );
  }
  const definitions = Array.isArray(document) ? document : abilities;
  if (!Array.isArray(definitions)) {
    throw new UsageError(
      typeof code === 'string'
        ? `${path} holds a WordPress error, not a list of abilities.`
        : `${path} is not a snapshot.`,
      'Expected {"abilities": […]}, or a list saved from /wp-abilities/v1/abilities.',
    );
  }
  return {
    abilities: definitions as AbilityDefinition[],
    categories: readCategories(categories),
    site: snapshotSchema.shape.site.safeParse(site).data,
  };
}

export function readCategories(list: unknown): Category[] {
  return (Array.isArray(list) ? list : []).flatMap((item) => {
    const { data } = category.safeParse(item);
    return data ? [{ slug: data.slug, label: data.label, description: data.description }] : [];
  });
}
