/** Each element that is allowed, with its attributes. */
export type AllowedHtml = ReadonlyMap<string, ReadonlySet<string>>;

const words = (text: string): string[] => text.trim().split(/\s+/).filter(Boolean);

/** `groups` has names of elements as keys, and the attributes that each of them takes as values. */
function allow(groups: Readonly<Record<string, string>>, shared = ''): AllowedHtml {
  return new Map(
    Object.entries(groups).flatMap(([elements, attributes]) =>
      words(elements).map((element) => [element, new Set(words(`${attributes} ${shared}`))] as const),
    ),
  );
}

const MATH = 'displaystyle scriptlevel mathbackground mathcolor mathsize';

/** What every supported WordPress keeps in a post's text for a user without `unfiltered_html`. */
export const POST_HTML = allow(
  {
    'address abbr acronym b bdo big br cite code dd dfn dl dt em fieldset i kbd mark rb rp rt rtc ruby': '',
    's samp search small strike strong sub sup title tt u var wbr': '',
    'article aside caption figure figcaption footer h1 h2 h3 h4 h5 h6 header hgroup legend main nav': 'align',
    'p section span summary': 'align',
    a: 'href rel rev name target download',
    area: 'alt coords href nohref shape target',
    audio: 'autoplay controls loop muted preload src',
    'blockquote q': 'cite',
    button: 'disabled name type value popovertarget popovertargetaction aria-haspopup',
    'col colgroup': 'align char charoff span valign width',
    data: 'value',
    'del time': 'datetime',
    details: 'align open name',
    dialog: 'closedby open popover',
    div: 'align popover',
    font: 'color face size',
    hr: 'align noshade size width',
    img: 'align alt border height hspace loading longdesc vspace src usemap width',
    ins: 'datetime cite',
    label: 'for',
    li: 'align value',
    map: 'name',
    menu: 'type',
    meter: 'high low max min optimum value',
    object: 'data type',
    ol: 'start type reversed',
    pre: 'width',
    progress: 'max value',
    table: 'align bgcolor border cellpadding cellspacing rules summary width',
    'tbody tfoot thead': 'align char charoff valign',
    'td th': 'abbr align axis bgcolor char charoff colspan headers height nowrap rowspan scope valign width',
    textarea: 'cols rows disabled name readonly',
    tr: 'align bgcolor char charoff valign',
    track: 'default kind label src srclang',
    ul: 'type popover',
    video: 'autoplay controls height loop muted playsinline poster preload src width',
    'merror mmultiscripts mn mphantom mprescripts mroot mrow ms msqrt mstyle msub msubsup msup mtext semantics':
      MATH,
    'mover munder munderover': `${MATH} accent accentunder`,
    annotation: `${MATH} encoding`,
    math: `${MATH} display`,
    menclose: `${MATH} notation`,
    mfrac: `${MATH} linethickness`,
    mi: `${MATH} mathvariant`,
    mo: `${MATH} form fence separator lspace rspace stretchy symmetric maxsize minsize largeop movablelimits`,
    mpadded: `${MATH} width height depth lspace voffset`,
    mspace: `${MATH} width height depth`,
    mtable: `${MATH} columnalign rowspacing columnspacing rowalign columnlines rowlines frame framespacing width`,
    mtd: `${MATH} columnspan rowspan columnalign rowalign`,
    mtr: `${MATH} columnalign rowalign`,
  },
  `aria-controls aria-current aria-describedby aria-details aria-expanded aria-hidden aria-label aria-labelledby
  aria-live class data-* dir hidden id lang role style title xml:lang`,
);

/** What it keeps in titles, comments, biographies and the descriptions of terms. */
export const BASIC_HTML = allow({
  'b cite code em i s strike strong': '',
  a: 'href title',
  'abbr acronym': 'title',
  'blockquote q': 'cite',
  del: 'datetime',
});

export const URL_ATTRIBUTES = new Set(words('href src cite poster longdesc usemap data'));

export const PROTOCOLS = new Set(
  words(
    'http https ftp ftps mailto news irc irc6 ircs gopher nntp feed telnet mms rtsp sms svn tel fax xmpp webcal urn',
  ),
);

const SIDE = '(top|right|bottom|left)';

export const STYLE_PROPERTY = new RegExp(
  `^(${words(`
    --[\\w-]+ background(-(color|image|position|repeat|size|attachment|blend-mode))?
    border(-${SIDE})?(-(color|style|width))? border(-(top|bottom)-(left|right))?-radius border-(spacing|collapse)
    (margin|padding)(-(${SIDE}|(block|inline)-(start|end)))? ${SIDE} ((min|max)-)?(height|width)
    columns column-(count|fill|rule|span|width) ((column|row)-)?gap flex(-(basis|direction|flow|grow|shrink|wrap))?
    grid-((template|auto)-(columns|rows)|(column|row)(-(start|end|gap))?|gap) (justify|align)-(content|items|self)
    font(-(family|size|style|variant|weight))? text-(align|decoration|indent|transform) object-(fit|position)
    aspect-ratio box-shadow caption-side clear color container-type cursor direction filter float letter-spacing
    line-height list-style-type opacity overflow position vertical-align white-space writing-mode z-index
  `).join('|')})$`,
);
