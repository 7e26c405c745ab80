import { escapeText } from './html.js';
import { type Block, createBlock } from './tree.js';

/** Addresses that WordPress embeds without a plugin, by the editor's name for the provider. */
const PROVIDERS: Readonly<Record<string, readonly [type: string, address: RegExp]>> = {
  youtube: ['video', /^((m\.)?youtube\.com\/(watch|playlist|shorts\/|live\/)|youtu\.be\/.)/],
  vimeo: ['video', /^(\w+\.)?vimeo\.com\/./],
  dailymotion: ['video', /^(dailymotion\.com|dai\.ly)\/./],
  videopress: ['video', /^videopress\.com\/v\//],
  'wordpress-tv': ['video', /^wordpress\.tv\/./],
  ted: ['video', /^ted\.com\/talks\//],
  tiktok: ['video', /^tiktok\.com\/@/],
  twitter: ['rich', /^(twitter|x)\.com\/\w+\/status/],
  bluesky: ['rich', /^bsky\.app\/profile\/.+\/post\//],
  reddit: ['rich', /^reddit\.com\/r\/[^/]+\/comments\//],
  spotify: ['rich', /^open\.spotify\.com\/./],
  soundcloud: ['rich', /^soundcloud\.com\/./],
  mixcloud: ['rich', /^mixcloud\.com\/./],
  flickr: ['photo', /^(flickr\.com|flic\.kr)\/./],
  'speaker-deck': ['rich', /^speakerdeck\.com\/./],
  issuu: ['rich', /^issuu\.com\/.+\/docs\//],
  kickstarter: ['rich', /^kickstarter\.com\/projects\//],
};

/** The embed block for text that is such an address and nothing else. */
export function embedBlock(url: string): Block | undefined {
  const address = /^https?:\/\/(?:www\.)?([^\s<>"]+)$/.exec(url)?.[1] ?? '';
  const found = Object.entries(PROVIDERS).find(([, [, pattern]]) => pattern.test(address));
  if (!found) return undefined;
  const [provider, [type]] = found;
  const isWide = type === 'video' && !/^tiktok|\/shorts\//.test(address);
  const className = isWide ? 'wp-embed-aspect-16-9 wp-has-aspect-ratio' : undefined;
  const classes = `wp-block-embed is-type-${type} is-provider-${provider} wp-block-embed-${provider} ${className ?? ''}`;
  return createBlock('embed', { url, type, providerNameSlug: provider, responsive: true, className }, [
    `<figure class="${classes.trim()}"><div class="wp-block-embed__wrapper">\n${escapeText(url)}\n</div></figure>`,
  ]);
}

/** Whether text is one shortcode and nothing else. */
export function isShortcode(text: string): boolean {
  const [opener, name] = /^\[([a-z][\w-]*)(?:\s[^[\]]*|\/)?\]/.exec(text) ?? [];
  return opener !== undefined && (opener === text || text.endsWith(`[/${name}]`));
}
