import { scratchFile } from './lifetime.js';

export const ANNOTATIONS = {
  read: { readonly: true },
  write: { readonly: false, destructive: false },
  destructive: { destructive: true },
  unproven: {},
};

/** An ability as REST lists it. */
export function definition(name: string, effect: keyof typeof ANNOTATIONS = 'read', more: object = {}) {
  const { meta, ...rest } = more as { meta?: object };
  return {
    name,
    label: name,
    description: `Does ${name}.`,
    category: name.split('/')[0],
    input_schema: [],
    meta: { show_in_rest: true, annotations: ANNOTATIONS[effect], ...meta },
    ...rest,
  };
}

export const catalogFile = (abilities: object[]) => scratchFile({ abilities });
