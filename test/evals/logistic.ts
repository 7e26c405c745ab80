export interface Example {
  readonly features: Readonly<Record<string, number>>;
  readonly label: boolean;
  readonly weight: number;
}

const STEPS = 5000;
const RATE = 0.5;
const MOMENTUM = 0.95;

/**
 * Logistic regression by gradient descent. `decay` pulls every coefficient but `bias` towards 0, and one that has
 * a sign in `signs` keeps to it.
 */
export function fitLogistic(
  examples: readonly Example[],
  decay: number,
  signs: Readonly<Record<string, number>>,
): Record<string, number> {
  const names = [...new Set(examples.flatMap(({ features }) => Object.keys(features)))];
  const rows = examples.map(({ features }) => Float64Array.from(names, (name) => features[name] ?? 0));
  const total = examples.reduce((sum, { weight }) => sum + weight, 0);
  const coefficients = new Float64Array(names.length);
  const velocity = new Float64Array(names.length);
  for (let step = 0; step < STEPS; step++) {
    const gradient = coefficients.map((value, at) => (names[at] === 'bias' ? 0 : decay * value));
    for (const [index, row] of rows.entries()) {
      let odds = 0;
      for (let at = 0; at < row.length; at++) odds += row[at] * coefficients[at];
      const { label, weight } = examples[index];
      const error = ((1 / (1 + Math.exp(-odds)) - Number(label)) * weight) / total;
      for (let at = 0; at < row.length; at++) gradient[at] += error * row[at];
    }
    for (const at of names.keys()) {
      velocity[at] = MOMENTUM * velocity[at] - RATE * gradient[at];
      coefficients[at] += velocity[at];
      if (coefficients[at] * (signs[names[at]] ?? 0) < 0) coefficients[at] = velocity[at] = 0;
    }
  }
  return Object.fromEntries(names.map((name, at) => [name, Number(coefficients[at].toFixed(2))]));
}
