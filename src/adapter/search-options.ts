import { UsageError } from '../catalog/errors.js';
import type { Environment } from '../config/resolve.js';
import type { Settings } from '../config/schema.js';
import type { SearchOptions } from '../search/types.js';

export function searchOptionsOf(settings: Settings, env: Environment): SearchOptions {
  const { ranker, model, reranker, rerankUrl: url, rerankModel, rerankTimeout } = settings;
  if (!url) return { ranker, model, reranker };
  if (!rerankModel) throw new UsageError('--rerank-url needs --rerank-model.');
  const apiKey = env.WP_ABILITIES_RERANK_KEY;
  return {
    ranker,
    model,
    reranker,
    llm: { url, model: rerankModel, apiKey, timeoutMs: rerankTimeout * 1000 },
  };
}
