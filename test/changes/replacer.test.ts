import { parse } from '@wordpress/block-serialization-default-parser';
import { decodeHTML } from 'entities';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { rewriteTexts } from '../../abilities/blocks/texts.js';
import { Replacer } from '../../abilities/text/replacer.js';
import { searchesFor } from '../../abilities/text/search-terms.js';

function replace(html: string, find: string, replacement: string, options = {}) {
  const replacer = new Replacer({ find, ...options }, replacement, 'shop.example');
  return { html: rewriteTexts(html, replacer.replace), skipped: replacer.skipped };
}

it.each([
  [
    'text stored with entities',
    '<p>Salt &amp; Rye&#8217;s&nbsp;caf&eacute;</p>',
    "Salt & Rye's café",
    'A <b> & C',
    '<p>A &lt;b&gt; &amp; C</p>',
  ],
  [
    'never a tag, a class or a delimiter',
    '<!-- wp:paragraph {"className":"paragraph"} --><p class="paragraph">paragraph</p><!-- /wp:paragraph -->',
    'paragraph',
    'x',
    '<!-- wp:paragraph {"className":"paragraph"} --><p class="paragraph">x</p><!-- /wp:paragraph -->',
  ],
  ['never inside an entity', '<p>&amp; amp</p>', 'amp', 'x', '<p>&amp; x</p>'],
  [
    'text in attributes',
    `<img alt="Rye" title='Rye' aria-label=Rye>`,
    'Rye',
    `"A" 'B'`,
    `<img alt="&quot;A&quot; 'B'" title='&quot;A&quot; &#039;B&#039;' aria-label="&quot;A&quot; 'B'">`,
  ],
  [
    'a link target',
    '<a href="https://old.example/?a=1&amp;b=2">go</a>',
    'old.example/?a=1&b=2',
    'new.example/a b?c&d',
    '<a href="https://new.example/a%20b?c&amp;d">go</a>',
  ],
  [
    'a phone link that spells the number in its own way',
    '<a href="tel:+12025550100">(202) 555-0100</a>',
    '(202) 555-0100',
    '(202) 555-0199',
    '<a href="tel:+12025550199">(202) 555-0199</a>',
  ],
  ['no part of a longer number', '<p>555-01009</p>', '555-0100', '555-0199', '<p>555-01009</p>'],
  [
    "a plugin's block attributes, and no other byte",
    '<!-- wp:x/faq {"q":"Open at nine", "align":"nine","s":{}} /-->',
    'nine',
    '"ten" -->',
    '<!-- wp:x/faq {"q":"Open at \\u0022ten\\u0022 \\u002d\\u002d\\u003e", "align":"nine","s":{}} /-->',
  ],
  [
    "a navigation link's label and address",
    '<!-- wp:navigation-link {"label":"a.example","url":"https:\\/\\/a.example","kind":"a.example"} /-->',
    'a.example',
    'b&c',
    '<!-- wp:navigation-link {"label":"b\\u0026amp;c","url":"https://b\\u0026c","kind":"a.example"} /-->',
  ],
  [
    "a shortcode's text only",
    '[form id="form" title="Our form"]',
    'form',
    '"x"]',
    '[form id="form" title="Our &#34;x&#34;&#93;"]',
  ],
])('changes %s', (_, html, find, replacement, expected) => {
  expect(replace(html, find, replacement).html).toBe(expected);
});

it.each([
  [
    'address',
    '<img src="https://cdn.example/wp-content/Rye.png"><a href="/Rye/">x</a> https://shop.example/Rye',
  ],
  ['code', '<script>const Rye = "<b>";</script>'],
  ['formatting', '<p>R<b>ye</b></p>'],
])('leaves a match alone, and says why: %s', (reason, html) => {
  const result = replace(html, 'Rye', 'Spelt');
  expect([result.html, [...new Set(result.skipped)]]).toEqual([html, [reason]]);
});

it.each([
  [
    '£7',
    '£8',
    '£7, £7.50, £7,000, £7 000, £70, £7k, £7<sup>.50</sup> or £7.',
    '£8, £7.50, £7,000, £7 000, £70, £7k, £7<sup>.50</sup> or £8.',
  ],
  ['50 €', '60 €', '50 €, 7,50 €, 150 €', '60 €, 7,50 €, 150 €'],
  ['9', '10', '9am, 9:30, 19, 6.9.1, 1/9, 9th, .9, 9–5', '10am, 9:30, 19, 6.9.1, 1/9, 9th, .9, 10–5'],
  ['6.9', '7.1', 'v6.9, 6.9.1, 16.9', 'v7.1, 6.9.1, 16.9'],
  ['2030', '2031', '© 2030, 2030-05-01', '© 2031, 2030-05-01'],
  ['250.000', '1', '250.000 or 1.250.000', '1 or 1.250.000'],
  ['555-0100', '555-0199', '1-202-555-0100', '1-202-555-0199'],
  [
    '020 7946 0000',
    '020 7946 0111',
    '<a href="tel:+442079460000">020 7946 0000</a>',
    '<a href="tel:+442079460111">020 7946 0111</a>',
  ],
  ['555-0100', 'our office', '<a href="tel:555-0100">555-0100</a>', '<a href="tel:555-0100">our office</a>'],
  [
    'old.com',
    'new.org',
    'old.com, www.old.com/a, hi@old.com, bold.com, old.com.au, shop.old.com, x.com/old.com',
    'new.org, www.new.org/a, hi@new.org, bold.com, old.com.au, shop.old.com, x.com/old.com',
  ],
  [
    'old.com',
    'Our shop',
    '<a href="https://old.com/">old.com</a>',
    '<a href="https://old.com/">Our shop</a>',
  ],
  [
    'hi@a.com',
    'yo@b.com',
    '<a href="mailto:hi@a.com?subject=x">hi@a.com</a> chi@a.com',
    '<a href="mailto:yo@b.com?subject=x">yo@b.com</a> chi@a.com',
  ],
  [
    '/about',
    '/us',
    '<a href="/about/"></a><a href="https://shop.example/about"></a><a href="/about-x"></a><a href="https://b.example/about"></a>',
    '<a href="/us/"></a><a href="https://shop.example/us"></a><a href="/about-x"></a><a href="https://b.example/about"></a>',
  ],
  [
    '24/7',
    'always',
    '<a href="https://b.example/24/7">24/7</a>',
    '<a href="https://b.example/24/7">always</a>',
  ],
  ['Rye', 'Oat', '[Photo by Rye] <b>Rye</b>. Rye.Then', '[Photo by Oat] <b>Oat</b>. Oat.Then'],
  ['Café', 'Bar', 'Cafe\u0301 Caf&eacute;', 'Bar Bar'],
  ['Cafe', 'Bar', 'Cafe\u0301 Cafe', 'Cafe\u0301 Bar'],
  ['Wait… 9 – 5', 'x', 'Wait... 9 - 5', 'x'],
])(
  'replaces %s with %s only where it is the whole number, address or word',
  (find, replacement, html, expected) => {
    expect(replace(html, find, replacement).html).toBe(expected);
  },
);

it.each([
  [
    'address',
    '<a href="https://instagram.com/Zenko"></a><a href="mailto:hi@Zenko.com"></a><a href="#Zenko"></a><script src="//cdn.example/Zenko.js"></script>',
  ],
  [
    'address',
    'Zenko@mail.example, www.Zenko.com, Zenko.co.uk/shop, ftp://a.example/Zenko, Zenko.pdf, @Zenko, /Zenko/',
  ],
  ['address', '<!-- wp:social-link {"url":"x.com/Zenko"} /-->[button url="Zenko"]'],
  [
    'shortcode',
    '[Zenko_form 12] [Zenko "home"] [Zenko]x[/Zenko] [form Zenko=1] [form id = "Zenko"] [TABLE Zenko] [text* your-Zenko]',
  ],
  ['code', '<!-- wp:x/quote {"source":"Zenko"} /--><input value="Zenko">'],
])('never lets words change a part of this: %s', (reason, html) => {
  const result = replace(html, 'Zenko', 'Birch & Sons');
  expect([result.html, [...new Set(result.skipped)]]).toEqual([html, [reason]]);
});

it('replaces each of 10,000 matches in one text', () => {
  const text = (name) => `${name} &amp; https://a.example/x [y] 7.50\n\n`.repeat(10_000);
  expect(replace(text('Rye'), 'Rye', 'Oat').html === text('Oat')).toBe(true);
});

it('says where a phone number is spelt in another way', () => {
  expect(replace('<p>555-123-4567 or (555) 123 4567</p>', '555-123-4567', '1')).toEqual({
    html: '<p>1 or (555) 123 4567</p>',
    skipped: ['spelling'],
  });
});

it('keeps the structure of any markup, and gives the replacement as text', () => {
  const html =
    '<!-- wp:x/card {"heading":"see WORD"} --><p class="WORD"><a href="https://a.example/WORD" title="WORD">WORD</a></p><!-- /wp:x/card -->';
  const hostile = fc.array(
    fc.constantFrom('<', '>', '"', "'", '&', '-->', '\\', '}', '$&', ' ', 'é', '<!-- wp:a /-->', '&amp;'),
    { maxLength: 6 },
  );
  fc.assert(
    fc.property(hostile, (parts) => {
      const text = parts.join('');
      const [block, ...others] = parse(replace(html, 'WORD', text).html);
      const [, title, shown] =
        /^<p class="WORD"><a href="[^"<>\s]*" title="([^"<>]*)">([^<>]*)<\/a><\/p>$/.exec(block.innerHTML);
      expect([others, block.attrs, decodeHTML(title), decodeHTML(shown)]).toEqual([
        [],
        { heading: `see ${text}` },
        text,
        text,
      ]);
    }),
    { seed: 15 },
  );
});

it('asks WordPress for words that it will not drop, and that no entity can hide', () => {
  expect(['Salt & Rye café', 'this and that', 'été'].map(searchesFor)).toEqual([
    ['Salt Rye caf'],
    ['this'],
    expect.arrayContaining(['été', '&eacute;t&eacute;', '&#233;t&#233;', 'Été', 'e\u0301te\u0301']),
  ]);
});
