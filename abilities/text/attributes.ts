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
