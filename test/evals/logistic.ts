export interface Example {
  readonly features: Readonly<Record<string, number>>;
  readonly label: boolean;
  readonly weight: number;
}

const STEPS = 20_000;
const RATE = 0.5;
const MOMENTUM = 0.95;

/** Logistic regression by gradient descent. `decay` pulls every coefficient but `bias` towards 0. */
export function fitLogistic(examples: readonly Example[], decay: number): Record<string, number> {
  const names = [...new Set(examples.flatMap(({ features }) => Object.keys(features)))];
  const rows = examples.map(({ features }) => names.map((name) => features[name] ?? 0));
  const total = examples.reduce((sum, { weight }) => sum + weight, 0);
  const coefficients = names.map(() => 0);
  const velocity = names.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const gradient = coefficients.map((value, at) => (names[at] === 'bias' ? 0 : decay * value));
    for (const [index, row] of rows.entries()) {
      const odds = row.reduce((sum, value, at) => sum + value * coefficients[at], 0);
      const { label, weight } = examples[index];
      const error = ((1 / (1 + Math.exp(-odds)) - Number(label)) * weight) / total;
      for (let at = 0; at < row.length; at++) gradient[at] += error * row[at];
    }
    for (const at of names.keys()) {
      velocity[at] = MOMENTUM * velocity[at] - RATE * gradient[at];
      coefficients[at] += velocity[at];
    }
  }
  return Object.fromEntries(names.map((name, at) => [name, Number(coefficients[at].toFixed(2))]));
}
