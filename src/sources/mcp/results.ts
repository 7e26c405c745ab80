import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { SiteError } from '../../util/errors.js';
import { asObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';

/** A tool's result as an ability's: a value, or a thrown failure. */
export function resultValue({ content, structuredContent, isError }: Partial<CallToolResult>): unknown {
  const blocks = Array.isArray(content) ? content.map(asObject) : [];
  const texts = blocks.flatMap(({ type, text }) => (type === 'text' ? [String(text)] : []));
  if (isError) {
    // The tool's code has run, so like WordPress's 500 this does not show that nothing was written.
    throw new SiteError('tool_failed', oneLine(texts.join(' '), 600) || 'The tool failed.', {
      fault: 'refused',
      status: 500,
    });
  }
  const isAllText = texts.length === blocks.length;
  if (structuredContent !== undefined && isAllText) return structuredContent;
  const parts = blocks.map((block) => (block.type === 'text' ? parsed(String(block.text)) : block));
  return parts.length > 1 ? parts : (parts[0] ?? null);
}

/** JSON in a text block is unwrapped, so that `fields` and paging can work on it. */
function parsed(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
