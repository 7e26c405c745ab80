import { restoreSecrets } from '../../src/util/secrets/restore.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { updateStep } from '../../src/writes/plan.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { ACTIVE_THEME, CUSTOM_CSS } from '../records/custom-css.js';
import { activeStyles, isBlockTheme } from '../records/styles/index.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { invalid } from '../support/refusal.js';
import { integer, object, string } from '../support/schema.js';

const MAX_LENGTH = 500_000;
const KEYWORDS = ['additional css', 'stylesheet', 'style rule', 'hide an element', 'selector'];
/** Braces mean nothing inside these. */
const COMMENT_OR_STRING = /\\.|\/\*.*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|url\([^"')]*\)/gs;

/** A block theme keeps its Additional CSS in its global styles, and a classic theme in a post of its own. */
async function readCss(
  context: AbilityContext,
): Promise<{ record: StoredRecord; field: string; css: string }> {
  const [record, field] = (await isBlockTheme(context))
    ? [await activeStyles(context), 'styles.css']
    : [await context.records.read(CUSTOM_CSS, ACTIVE_THEME), 'css'];
  return { record, field, css: String(record.fields[field] ?? '') };
}

/** An unclosed rule or comment would swallow all that follows it. */
function isClosed(css: string): boolean {
  const bare = css.replace(COMMENT_OR_STRING, '');
  let depth = 0;
  for (const [brace] of bare.matchAll(/[{}]/g)) {
    depth += brace === '{' ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0 && !bare.includes('/*');
}

export const CUSTOM_CSS_ABILITIES: readonly Builtin[] = [
  defineAbility<Record<never, never>>({
    name: 'wp/get-custom-css',
    label: 'Get custom CSS',
    description: "Reads the site's Additional CSS, on a classic theme or a block theme.",
    category: 'wp-themes',
    effect: 'read',
    capability: 'edit_theme_options',
    input: {},
    output: object({ css: string() }),
    ai: { use_when: 'You are about to change or remove a CSS rule.', examples: [{}], keywords: KEYWORDS },
    run: async (_input, context) => ({ css: (await readCss(context)).css }),
  }),

  defineAbility<{ css?: string; append?: string }>({
    name: 'wp/update-custom-css',
    label: 'Update custom CSS',
    description:
      "Adds rules to the site's Additional CSS or replaces it, on a classic theme or a block theme.",
    category: 'wp-themes',
    effect: 'write',
    capability: 'edit_theme_options',
    input: {
      append: string('Rules to add at the end.', { maxLength: MAX_LENGTH }),
      css: string('In place of append, the whole new CSS.', { maxLength: MAX_LENGTH }),
    },
    output: object({ length: integer() }),
    ai: {
      use_when: 'The look should change in a way that no setting of the theme offers.',
      side_effects: 'Visitors see the change at once.',
      examples: [{ append: '.site-title { letter-spacing: 0.05em; }' }],
      keywords: KEYWORDS,
    },
    async plan({ css: whole, append }, context) {
      const given = whole ?? append;
      if (given === undefined || (whole !== undefined && append !== undefined))
        throw invalid('Give either append or css');
      if (/<\/?style/i.test(given)) throw invalid('The CSS has a <style> tag', 'Give only the rules.');
      if (!isClosed(given)) throw invalid('The CSS has a brace or a comment that is not closed');
      const { record, field, css } = await readCss(context);
      if (append !== undefined && !isClosed(css))
        throw invalid(
          'The stored CSS has a brace or a comment that is not closed, so nothing after it would apply',
          'Read it with wp/get-custom-css, and give it corrected as css.',
        );
      const next =
        append === undefined
          ? restoreSecrets(given, css)
          : [css.trimEnd(), append].filter(Boolean).join('\n\n');
      return {
        steps: [updateStep(record, { [field]: next === '' && record.type !== CUSTOM_CSS ? null : next })],
        result: () => ({ length: next.length }),
      };
    },
  }),
];
