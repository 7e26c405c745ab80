const LANES = 4;
const VECTOR_BYTES = 16;

/** `multiply` works on tiles of this many rows and columns, so that its sums stay in registers. */
export const TILE = { rows: 2, columns: 4 };

/**
 * Rows are stored as 16-bit integers scaled to this Euclidean length. By Cauchy-Schwarz no product of two rows
 * can then overflow 32 bits, and the rounding error is about one part in a thousand.
 */
export const PACKED_LENGTH = 32_767;

const times = (count: number, write: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => write(index)).join('\n');
const get = (name: string): string => `(local.get $${name})`;
const set = (name: string, value: string): string => `(local.set $${name} ${value})`;
const int = (value: number): string => `(i32.const ${value})`;
const floats = (value: number): string => `(v128.const f32x4 ${times(LANES, () => String(value))})`;
const plus = (a: string, b: string): string => `(i32.add ${a} ${b})`;
const load = (address: string, offset = 0): string => `(v128.load offset=${offset} ${address})`;
const add = (a: string, b: string): string => `(f32x4.add ${a} ${b})`;
const mul = (a: string, b: string): string => `(f32x4.mul ${a} ${b})`;
const declare = (kind: 'param' | 'local', type: string, names: string): string =>
  names.replace(/\w+/g, (name) => `(${kind} $${name} ${type})`);

/** The address of item `index` in an array of items of `size` bytes. */
const item = (base: string, index: string, size: string): string =>
  plus(get(base), `(i32.mul ${get(index)} ${size})`);

/** Runs the body at least once, with `counter` going from 0 to under `end`. */
const loop = (counter: string, end: string, step: number, body: string): string => `
  ${set(counter, int(0))}
  (loop ${body}
    (br_if 0 (i32.lt_u (local.tee $${counter} ${plus(get(counter), int(step))}) ${end})))`;

const sumOfLanes = (name: string): string =>
  [0, 1, 2, 3]
    .map((lane) => `(f32x4.extract_lane ${lane} ${get(name)})`)
    .reduce((a, b) => `(f32.add ${a} ${b})`);

/** e to the power of each lane: 2^whole from the exponent bits, times a Taylor series for 2^fraction. */
const exp = (value: string): string => {
  const series = [5, 4, 3, 2, 1].reduce(
    (inner, order) => add(floats(1), mul(mul(get('fraction'), floats(Math.LN2 / order)), inner)),
    floats(1),
  );
  // Adding 1.5 × 2^23 leaves the nearest integer in the low bits, where the exponent's bias joins it.
  const rounder = floats(1.5 * 2 ** 23 + 127);
  return `(block (result v128)
    ${set('fraction', `(f32x4.pmin (f32x4.pmax ${mul(value, floats(Math.LOG2E))} ${floats(-100)}) ${floats(100)})`)}
    ${set('whole', add(get('fraction'), rounder))}
    ${set('fraction', `(f32x4.sub ${get('fraction')} (f32x4.sub ${get('whole')} ${rounder}))`)}
    ${mul(`(i32x4.shl ${get('whole')} ${int(23)})`, series)})`;
};

const rounded = (offset: number): string =>
  `(i32x4.trunc_sat_f32x4_s (f32x4.nearest ${mul(load(item('from', 'at', int(4)), offset), get('factor'))}))`;

/** Packs one row of floats, and gives the scale that restores it. */
const pack = `(func (export "pack") ${declare('param', 'i32', 'from to width')} (result f32)
  (local $at i32) (local $scale f32) ${declare('local', 'v128', 'value squares factor')}
  ${loop(
    'at',
    get('width'),
    LANES,
    set('value', load(item('from', 'at', int(4)))) +
      set('squares', add(get('squares'), mul(get('value'), get('value')))),
  )}
  ${set('scale', `(f32.div (f32.sqrt ${sumOfLanes('squares')}) (f32.const ${PACKED_LENGTH}))`)}
  ${set('factor', `(f32x4.splat (f32.div (f32.const 1) ${get('scale')}))`)}
  ${loop(
    'at',
    get('width'),
    2 * LANES,
    `(v128.store ${item('to', 'at', int(2))} (i16x8.narrow_i32x4_s ${rounded(0)} ${rounded(VECTOR_BYTES)}))`,
  )}
  ${get('scale')})`;

const eachSum = (write: (sum: string, row: number, column: number) => string): string =>
  times(TILE.columns, (column) => times(TILE.rows, (row) => write(`sum${row}${column}`, row, column)));

/** Adds neighbouring lanes: [a0+a1, a2+a3, b0+b1, b2+b3]. */
const foldPairs = (a: string, b: string): string => {
  const pick = (first: number) => times(16, (byte) => String(first + (byte >> 2) * 8 + (byte & 3)));
  return `(i32x4.add (i8x16.shuffle ${pick(0)} ${get(a)} ${get(b)}) (i8x16.shuffle ${pick(4)} ${get(a)} ${get(b)}))`;
};

const storeRow = (row: number): string => `
  ${set('low', foldPairs(`sum${row}0`, `sum${row}1`))}
  ${set('high', foldPairs(`sum${row}2`, `sum${row}3`))}
  ${set('at', plus(get('row'), int(row)))}
  (v128.store
    ${plus(item('out', 'column', int(4)), `(i32.mul ${get('at')} (i32.shl ${get('columns')} ${int(2)}))`)}
    ${add(
      mul(
        `(f32x4.convert_i32x4_s ${foldPairs('low', 'high')})`,
        mul(
          load(item('weightScales', 'column', int(4))),
          `(v128.load32_splat ${item('inputScales', 'at', int(4))})`,
        ),
      ),
      load(item('bias', 'column', int(4))),
    )})`;

/** out = input × weightsᵀ + bias, on packed rows. The width is a constant, so that addresses are too. */
const multiply = (width: number): string => {
  const rowBytes = width * 2;
  const step = `
    ${times(TILE.rows, (row) => set(`x${row}`, load(get('x'), row * rowBytes)))}
    ${eachSum(
      (sum, row, column) =>
        (row === 0 ? set('low', load(get('w'), column * rowBytes)) : '') +
        set(sum, `(i32x4.add ${get(sum)} (i32x4.dot_i16x8_s ${get(`x${row}`)} ${get('low')}))`),
    )}
    ${set('x', plus(get('x'), int(VECTOR_BYTES)))} ${set('w', plus(get('w'), int(VECTOR_BYTES)))}`;
  const tile = `
    ${eachSum((sum) => set(sum, floats(0)))}
    ${set('x', item('input', 'row', int(rowBytes)))} ${set('w', item('weights', 'column', int(rowBytes)))}
    ${loop('at', int(rowBytes), VECTOR_BYTES, step)}
    ${times(TILE.rows, storeRow)}`;
  return `(func (export "multiply${width}")
    ${declare('param', 'i32', 'input inputScales rows weights weightScales bias columns out')}
    ${declare('local', 'i32', 'row column at x w')}
    ${declare('local', 'v128', `low high ${times(TILE.rows, (row) => `x${row}`)} ${eachSum((sum) => sum)}`)}
    ${loop('column', get('columns'), TILE.columns, loop('row', get('rows'), TILE.rows, tile))})`;
};

/** GELU in place, in its usual approximation x / (1 + e^(-1.5958x - 0.0714x³)). */
const gelu = `(func (export "gelu") ${declare('param', 'i32', 'values count')}
  (local $at i32) ${declare('local', 'v128', 'x whole fraction')}
  ${loop(
    'at',
    get('count'),
    LANES,
    `${set('x', load(item('values', 'at', int(4))))}
    (v128.store ${item('values', 'at', int(4))} (f32x4.div ${get('x')} ${add(
      floats(1),
      exp(mul(get('x'), add(floats(-1.595769), mul(floats(-0.071355), mul(get('x'), get('x')))))),
    )}))`,
  )})`;

/** One token's attention in one head: softmax(query · keys + biases) × values. `scores` is scratch space. */
const attend = (width: number, headSize: number): string => {
  const each = (write: (name: string, offset: number) => string) =>
    times(headSize / LANES, (part) => write(`part${part}`, part * VECTOR_BYTES));
  const score = item('scores', 'token', int(4));
  const compare = `
    ${set('row', item('keys', 'token', int(width * 4)))} ${set('x', floats(0))}
    ${each((part, offset) => set('x', add(get('x'), mul(get(part), load(get('row'), offset)))))}
    (f32.store ${score} (local.tee $score (f32.add ${sumOfLanes('x')} (f32.load ${item('biases', 'token', int(4))}))))
    ${set('highest', `(f32x4.pmax ${get('highest')} (f32x4.splat ${get('score')}))`)}`;
  const blend = `
    ${set('row', item('values', 'token', int(width * 4)))} ${set('x', `(v128.load32_splat ${score})`)}
    ${set('total', add(get('total'), get('x')))}
    ${each((part, offset) => set(part, add(get(part), mul(get('x'), load(get('row'), offset)))))}`;
  return `(func (export "attend") ${declare('param', 'i32', 'query keys values biases tokens scores out')}
    ${declare('local', 'i32', 'token row')} (local $score f32)
    ${declare('local', 'v128', `x highest total whole fraction ${each((part) => part)}`)}
    ${each((part, offset) => set(part, mul(load(get('query'), offset), floats(headSize ** -0.5))))}
    ${set('highest', floats(-1e30))}
    ${loop('token', get('tokens'), 1, compare)}
    ${loop('token', get('tokens'), LANES, `(v128.store ${score} ${exp(`(f32x4.sub ${load(score)} ${get('highest')})`)})`)}
    ${each((part) => set(part, floats(0)))}
    ${loop('token', get('tokens'), 1, blend)}
    ${each((part, offset) => `(v128.store offset=${offset} ${get('out')} (f32x4.div ${get(part)} ${get('total')}))`)})`;
};

/** The hot loops of a transformer of this shape, as WebAssembly text with SIMD. */
export function kernelSource(width: number, innerWidth: number, headSize: number): string {
  const products = [...new Set([width, innerWidth])].map(multiply).join('\n');
  return `(module (memory (export "memory") 1) ${pack} ${products} ${gelu} ${attend(width, headSize)})`;
}

/** The dot product of the two packed rows at the start of memory. */
export function dotSource(width: number): string {
  const rowBytes = width * 2;
  const product = `(i32x4.dot_i16x8_s ${load(get('at'))} ${load(get('at'), rowBytes)})`;
  return `(module (memory (export "memory") 1)
    (func (export "dot") (result i32) (local $at i32) (local $sum v128)
      ${loop('at', int(rowBytes), VECTOR_BYTES, set('sum', `(i32x4.add ${get('sum')} ${product})`))}
      ${times(LANES, (lane) => `(i32x4.extract_lane ${lane} ${get('sum')})`)}
      ${times(LANES - 1, () => '(i32.add)')}))`;
}
