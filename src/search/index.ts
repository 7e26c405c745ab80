export { type ChatReply, chat, requireEndpoint } from './chat.js';
export { SearchEngine } from './engine.js';
export { nextSteps } from './next-steps.js';
export type {
  Evidence,
  LlmOptions,
  SearchOptions,
  SearchRequest,
  SearchResult,
  Stage,
} from './types.js';
