import { invalid } from '../../support/refusal.js';

const MAX_LENGTH = 500_000;
const MAX_NESTING = 30;
/** The time that the parser takes for a paragraph grows with the square of these. */
const MAX_MARKS = 2000;

const MAX_COLUMNS = 50;
const MAX_SPACES = 1000;

export function requireWithinLimits(markdown: string): void {
  const refuse = (fault: string, hint: string) => {
    throw invalid(`The Markdown ${fault}`, hint);
  };
  if (markdown.length > MAX_LENGTH)
    refuse(`is longer than ${MAX_LENGTH} characters`, 'Add it in parts with wp/edit-blocks.');
  if (new RegExp(`^([ \\t]*(>|([-+*]|\\d+[.)])[ \\t])){${MAX_NESTING + 1}}(?![-* ]*$)`, 'm').test(markdown))
    refuse(`nests lists or quotes more than ${MAX_NESTING} deep`, 'Flatten them.');
  if (new RegExp(`^[ >|]*(:?-+:? *\\| *){${MAX_COLUMNS}}:?-`, 'm').test(markdown))
    refuse(`has a table of more than ${MAX_COLUMNS} columns`, 'Split it.');
  if (new RegExp(`(?<!\\s)\\s{${MAX_SPACES + 1}}`).test(markdown))
    refuse(`has more than ${MAX_SPACES} spaces or line breaks in a row`, 'Take them out.');
  const paragraphs = markdown
    .replace(/^```[\s\S]*?^```/gm, '')
    .split(/\n(?=\s*(?:\n|\||[-+*] |\d+[.)] |<!--))/);
  if (paragraphs.some((paragraph) => (paragraph.match(/[*_~[`]/g)?.length ?? 0) > MAX_MARKS))
    refuse(`has a paragraph with more than ${MAX_MARKS} marks of emphasis, links or code`, 'Split it.');
}
