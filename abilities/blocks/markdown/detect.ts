const CODE = /^(```|~~~)[\s\S]*?^\1|`[^`\n]+`/gm;
const TAG = /<(\/?[a-z][a-z0-9-]*(\s[^<>]*)?\/?>|!--)/i;
const SHORTCODE = /\[[a-z][\w-]* [^[\]]*\](?!\()/g;

const SIGNS = [
  /^ {0,3}#{1,6} +\S/m,
  /^ {0,3}(```|~~~)/m,
  /^ {0,3}> \S/m,
  /^ *([-+*]|\d+[.)]) +\S.*\n\s*([-+*]|\d+[.)]) +\S/m,
  /^[ |:-]{0,200}-{3} ?:?\|[ |:-]*$/m,
  /\S\r?\n(={3,}|-{3,})\s*$/m,
  /\[[^[\]\n]*\]\((https?:|mailto:|[/#])[^\s()]*( "[^"\n]*")?\)/,
  /!\[[^[\]\n]*\]\([^\s()]+/,
  /(?<![\w*_~])(\*\*?|__|~~|`)(?=[\p{L}\d])[^*_~`\n]+(?<=\S)\1(?![\w*_~])/u,
];

/** Whether text that was sent as HTML is Markdown, whose marks visitors would see. */
export function isPlainMarkdown(content: string): boolean {
  if (TAG.test(content.replace(CODE, ''))) return false;
  const text = content.replace(SHORTCODE, '');
  return SIGNS.some((sign) => sign.test(text));
}
