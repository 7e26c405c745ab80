import { identifierWords } from '../../src/util/text.js';
import type { ValueKind } from '../documents/format.js';

const CORE_HTML = /^(label|content|caption|citation|summary|value|buttonText|moreText|prefix|suffix|byline)$/;
const CORE_PLAIN = /^(title|text|description|alt|placeholder|ariaLabel|customText|linkLabel)$/;
const SETTING_GROUPS = /^(style|layout|metadata|lock|query|_.*)$/;
/** Matched against the last word of a name. */
const SETTING_NAMES =
  /(^|_)(id|ids|key|ref|slug|class|classes|class_?name|anchor|type|kind|mode|style|variant|layout|align|alignment|position|direction|orientation|colou?r|gradient|font|family|size|weight|width|height|unit|icon|tag|tag_name|theme|template|target|rel|format|animation|effect|order|order_?by|taxonomy|source|version|css|filter)$/;
const ADDRESS = /^(https?:\/\/|mailto:|tel:|\/|#)\S*$/i;
const BLOCK_NAME = /^[a-z][\w-]*\/[\w-]+$/;

/** What a string in a block's attributes or a widget's settings is. Core's attributes are known by name. A plugin's are text unless their name says otherwise. */
export function kindOfValue(path: readonly (string | number)[], value: string, isCore: boolean): ValueKind {
  const keys = path.filter((key) => typeof key === 'string');
  const name = keys.at(-1) ?? '';
  const words = identifierWords(name).join('_');
  if (keys.some((key) => SETTING_GROUPS.test(key)) || SETTING_NAMES.test(words)) return 'setting';
  if (isCore && CORE_HTML.test(name)) return 'html';
  if (ADDRESS.test(value) || /(^|_)(url|href)$/.test(words)) return 'address';
  if (isCore ? !CORE_PLAIN.test(name) : BLOCK_NAME.test(value)) return 'setting';
  return /<[a-z][^<>]*>|&#?\w+;/i.test(value) ? 'html' : 'plain';
}

/** Matched against the words of a name. */
const TEXT_NAMES =
  /(^|_)(title|text|content|description|label|caption|name|heading|subtitle|message|body|subject|price|phone|telephone|tel|fax|whatsapp|address|placeholder|alt|copyright|html|editor)(_\d+)?$/;
/** Such as `yes`, `flex-start`, `h3`, `12px`, a number, a date and a colour. */
const KEYWORD =
  /^([a-z\d_.%-]*[a-z%][a-z\d_%-]*|-?\d+(\.\d+)?|\d{4}-\d\d-\d\d[ T\d:+Z-]*|#[\da-fA-F]{3,8}|(rgba?|hsla?|var)\(.*\))$/;
/** These are choices also under a name such as `justify_content` or `show_title`. */
const CHOICE =
  /^(yes|no|true|false|on|off|none|default|custom|auto|inherit|normal|center|left|right|top|middle|bottom|stretch|(flex-)?(start|end)|space-\w+)$/;
const DOMAIN = /^[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}$/;

/**
 * What a string in a plugin's or a theme's own data is. One word in lower case is mostly a choice from a list, which
 * a replacement would break, so it counts as text only under a name that says so.
 */
export function kindOfData(path: readonly (string | number)[], value: string): ValueKind {
  const names = path
    .filter((key) => !/^\d+$/.test(String(key)))
    .map((key) => identifierWords(String(key)).join('_'));
  const [name = '', parent = ''] = names.toReversed();
  if (/^(value|library|desktop|tablet|mobile)$/.test(name) && SETTING_NAMES.test(parent)) return 'setting';
  const kind = kindOfValue(path.filter((key) => !/^\d+$/.test(String(key))).slice(-1), value, false);
  if (/^(__|style$)/.test(String(path[0])) || SETTING_NAMES.test(name.replace(/_(tablet|mobile)$/, '')))
    return 'setting';
  if (kind === 'setting' || CHOICE.test(value)) return 'setting';
  return KEYWORD.test(value) && !DOMAIN.test(value) && !TEXT_NAMES.test(name) ? 'setting' : kind;
}
