export const object = (properties, rest = {}) => ({ type: 'object', properties, ...rest });
export const closed = (properties, rest = {}) => object(properties, { additionalProperties: false, ...rest });
export const string = { type: 'string' };
export const integer = { type: 'integer' };
export const boolean = { type: 'boolean' };

export const nested = (levels, wrap, innermost) => Array.from({ length: levels }).reduce(wrap, innermost);
export const numbered = (count, value) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}`, value]));

export function deepFreeze(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** Every `path` that an outline offers. */
export function pathsIn(view) {
  const children = [
    ...Object.values(view.properties ?? {}),
    view.items,
    view.additionalProperties,
    ...(view.anyOf ?? []),
  ];
  return [view.path ?? [], view.more?.path ?? [], ...children.filter(Boolean).map(pathsIn)].flat();
}
