import type { Environment } from '../config/resolve.js';
import type { Settings } from '../config/schema.js';
import { requireEndpoint, type SearchOptions } from '../search/index.js';
import { UsageError } from '../util/errors.js';

export function searchOptionsOf(settings: Settings, env: Environment): SearchOptions {
  const { ranker, model, reranker, rerankUrl: url, rerankModel, rerankTimeout } = settings;
  if (!url) return { ranker, model, reranker };
  if (!rerankModel) throw new UsageError('--rerank-url needs --rerank-model.');
  const apiKey = env.WP_ABILITIES_RERANK_KEY?.trim();
  return {
    ranker,
    model,
    reranker,
    llm: {
      url: requireEndpoint('--rerank-url', url),
      model: rerankModel,
      apiKey,
      timeoutMs: rerankTimeout * 1000,
    },
  };
}
