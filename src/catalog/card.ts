import { asObject, asStrings, isObject, type JsonObject } from '../util/json.js';
import { clip, oneLine, stripHidden } from '../util/text.js';
import type { Card, Example } from './ability.js';
import { readFlag } from './effect.js';

/** Caps on a plugin's text, so that no definition can take over a model's context. */
export const CARD_LIMITS = { summary: 140, purpose: 2000, line: 400, lines: 12, keywords: 40, examples: 5 };

/** Builds the card from the definition, plugins' own conventions, `meta.ai` and config, in rising priority. */
export function buildCard(
  description: string,
  inputSchema: unknown,
  meta: JsonObject,
  config: JsonObject,
): Card {
  const annotations = asObject(meta.annotations);
  const usage = asObject(meta.agent_usage);
  const hints = { ...asObject(meta.ai), ...config };
  const purpose = clip(
    stripHidden(asStrings(config.description)[0] ?? description).trim(),
    CARD_LIMITS.purpose,
  );
  const replacedBy = lines([meta.replacedBy ?? meta.replaced_by ?? annotations.replacement])[0];
  const deprecation = meta.deprecated ?? annotations.deprecated;
  return {
    summary: summarise(purpose),
    purpose,
    useWhen: lines(hints.use_when ?? [...asStrings(usage.when_to_use), ...asStrings(usage.best_for)]),
    avoidWhen: lines(hints.avoid_when ?? usage.not_for),
    sideEffects: lines(hints.side_effects ?? (annotations.externalAction ? 'Acts outside the site.' : [])),
    instructions: lines([...asStrings(annotations.instructions), ...asStrings(usage.stopping_points)]),
    required: requiredArguments(inputSchema),
    examples: [...examples(config.examples), ...examples(asObject(meta.ai).examples)].slice(
      0,
      CARD_LIMITS.examples,
    ),
    errors: lines(errorLines(hints.errors)),
    keywords: lines(
      [config.keywords, asObject(meta.ai).keywords, meta.keywords, meta.tags].flatMap(asStrings),
      CARD_LIMITS.keywords,
    ),
    // Some plugins give the version or a notice in place of `true`.
    deprecated: readFlag(deprecation) ?? asStrings(deprecation).length > 0,
    replacedBy,
  };
}

function lines(value: unknown, most = CARD_LIMITS.lines): string[] {
  return [...new Set(asStrings(value).map((line) => oneLine(line, CARD_LIMITS.line)))].slice(0, most);
}

function summarise(purpose: string): string {
  const text = oneLine(purpose, CARD_LIMITS.purpose);
  const sentence = /^.{20,}?(?<!\be\.g|\bi\.e|\betc|\bvs)[.!?](?= |$)/.exec(text)?.[0];
  return clip(sentence ?? text, CARD_LIMITS.summary);
}

/** WordPress reads the per-property flags only where the parent has no list. */
function requiredArguments(inputSchema: unknown): string[] {
  const { required, properties } = asObject(inputSchema);
  if (typeof required === 'object' && required !== null) return asStrings(required);
  return Object.entries(asObject(properties))
    .filter(([, property]) => asObject(property).required === true)
    .map(([key]) => key);
}

/** An example is the input itself, or `{input, description?}`. */
function examples(value: unknown): Example[] {
  return (Array.isArray(value) ? value : []).map((item) => {
    const wrapped =
      isObject(item) &&
      'input' in item &&
      Object.keys(item).every((key) => /^(input|description)$/.test(key));
    if (!wrapped) return { input: item };
    const [description] = lines([item.description]);
    return description ? { input: item.input, description } : { input: item.input };
  });
}

/** Errors are a list of sentences, or a map from code to meaning. */
function errorLines(value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.entries(value).map(([code, meaning]) => `${code}: ${asStrings(meaning).join(' ')}`);
}
