import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, type JsonObject } from '../../util/json.js';
import { FAMILIES, type Family } from './families.js';

export interface BertShape {
  readonly family: Family;
  readonly width: number;
  readonly innerWidth: number;
  readonly heads: number;
  readonly layers: number;
  readonly epsilon: number;
}

export function readJson(folder: string, file: string): JsonObject {
  try {
    return asObject(JSON.parse(readFileSync(join(folder, file), 'utf8')));
  } catch (cause) {
    throw new Error(`its ${file} is ${cause instanceof SyntaxError ? 'not JSON' : 'missing'}`, { cause });
  }
}

/** Throws if the model in the folder is not one that can be run. */
export function readShape(folder: string): BertShape {
  const config = readJson(folder, 'config.json');
  const family = Object.entries(FAMILIES).find(([type]) => type === config.model_type)?.[1];
  if (!family)
    throw new Error(
      `its model_type is ${config.model_type ?? 'missing'}, and only BERT models, such as MiniLM, and MPNet can be run`,
    );
  if (config.hidden_act !== 'gelu')
    throw new Error(`its hidden_act is ${config.hidden_act ?? 'missing'}, and only gelu can be run`);
  const shape = {
    family,
    width: Number(config.hidden_size),
    innerWidth: Number(config.intermediate_size),
    heads: Number(config.num_attention_heads),
    layers: Number(config.num_hidden_layers),
    epsilon: Number(config.layer_norm_eps ?? 1e-12),
  };
  const fitsLanes = [shape.innerWidth, shape.width / shape.heads].every((size) => size % 8 === 0);
  if (!fitsLanes || shape.innerWidth < shape.width)
    throw new Error('its layers have sizes that cannot be run');
  return shape;
}
