import { describe, expect, it } from 'vitest';
import {
  compileSchema,
  DIALECTS,
  outlines,
  repairSchema,
  SchemaError,
  schemaAt,
  signature,
} from '../../src/schema/index.js';
import { mapChildren } from '../../src/schema/tree.js';
import { extendPath } from '../../src/schema/views/paths.js';
import { CORPUS_VERSIONS, corpusDefinitions, sharedDir } from '../support/shared.js';
import { metaSchemaFaults, providerFaults } from './providers.js';
import { pathsIn } from './support.js';

/** Dotted names of declared properties, through lists and variants. Renaming changes only punctuation. */
function declaredNames(schema, prefix = '') {
  const through = [schema.items, ...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].filter(Boolean);
  return [
    ...Object.entries(schema.properties ?? {}).flatMap(([name, part]) => {
      const path = `${prefix}.${name.replace(/\W/g, '_')}`;
      return [path, ...declaredNames(part, path)];
    }),
    ...through.flatMap((part) => declaredNames(part, prefix)),
  ];
}

describe.skipIf(!sharedDir).each(CORPUS_VERSIONS)('real abilities as %s lists them', (version) => {
  const abilities = sharedDir ? corpusDefinitions(version) : [];
  const repaired = abilities
    .flatMap(({ input_schema, output_schema }) => [input_schema, output_schema])
    .flatMap((raw) => repairSchema(raw).schema ?? []);

  it('all have valid input and output schemas once repaired', () => {
    expect(repaired.flatMap(metaSchemaFaults)).toEqual([]);
  });

  it.each(DIALECTS)('compile for %s with their properties still declared', (dialect) => {
    let kept = 0;
    const faults = abilities.flatMap(({ name, input_schema }) => {
      try {
        const { schema } = compileSchema(input_schema, { dialect });
        const names = new Set(declaredNames(schema));
        const lost = declaredNames(input_schema).filter((path) => !names.has(path));
        kept++;
        return [...providerFaults(schema, dialect), ...lost].map((fault) => `${name}: ${fault}`);
      } catch (error) {
        if (error instanceof SchemaError) return [];
        throw error;
      }
    });
    expect(faults).toEqual([]);
    expect(kept / abilities.length).toBeGreaterThanOrEqual(dialect === 'anthropic-strict' ? 0.97 : 0.995);
  });

  it('name every required parameter in a short signature', () => {
    const missing = abilities.flatMap(({ input_schema }) => {
      const { schema } = repairSchema(input_schema);
      return (schema?.required ?? []).filter((name) => !signature(schema, { maxLength: 300 }).includes(name));
    });
    expect(missing).toEqual([]);
  });

  it('have a path to every part, and an outline of 2,000 characters whose paths all open', () => {
    const unreachable = [];
    for (const root of repaired) {
      const visit = (part, path) => {
        const found = schemaAt(root, path);
        const isMerged = part.enum?.length === 1 && found.enum?.includes(part.enum[0]);
        if (found !== part && !isMerged && !JSON.stringify(found).includes(JSON.stringify(part)))
          unreachable.push(path);
        return mapChildren(part, (child, step) => visit(child, extendPath(path, step)));
      };
      visit(root, '');
      const view = [...outlines(root)].find((outline) => JSON.stringify(outline).length <= 2000);
      for (const path of pathsIn(view)) schemaAt(root, path);
    }
    expect(unreachable).toEqual([]);
  });
});
