import { parse } from '@wordpress/block-serialization-default-parser';
import { decodeHTML } from 'entities';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { searchesFor } from '../../abilities/text/pattern.js';
import { Replacer } from '../../abilities/text/replacer.js';

function replace(html: string, find: string, replacement: string, options = {}) {
  const replacer = new Replacer({ find, ...options }, replacement, 'shop.example');
  return { html: replacer.replace(html, 'html'), skipped: replacer.skipped };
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
    ['été', '&eacute;t&eacute;', '&#233;t&#233;'],
  ]);
});
