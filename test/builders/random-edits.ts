import fc from 'fast-check';

const MARKDOWN = ['Plain **words**', '## A heading\n\nA paragraph.', '- one\n- two', 'Fish & "chips" / café'];

/** Operations on these refs. Many are not possible, and must then be refused. */
export function operationOn(refs: readonly string[]) {
  const [ref, markdown] = [fc.constantFrom(...refs), fc.constantFrom(...MARKDOWN)];
  const place = fc
    .tuple(fc.constantFrom('before', 'after', 'into'), ref)
    .map(([key, value]) => ({ [key]: value }));
  const placed = (fields: fc.Arbitrary<object>) => fc.tuple(fields, place).map(([a, b]) => ({ ...a, ...b }));
  const action = (name: string) => fc.constant(name);
  return fc.oneof(
    fc.record({ action: action('set'), ref, markdown }),
    fc.record({ action: action('replace'), ref, markdown }),
    fc.record({ action: action('remove'), ref }),
    fc.record({ action: action('copy'), ref }),
    placed(fc.record({ action: action('copy'), ref })),
    placed(fc.record({ action: action('move'), ref })),
    placed(fc.record({ action: action('insert'), markdown })),
  ) as fc.Arbitrary<Record<string, string>>;
}
