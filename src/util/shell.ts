/** A command as it must be typed. Windows' shells share no quoting but the double quote. */
export function shellLine(words: readonly string[], platform: NodeJS.Platform = process.platform): string {
  const quote = (word: string) =>
    platform === 'win32' ? `"${word.replaceAll('"', '""')}"` : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map((word) => (/^[\w+=:./-]+$/.test(word) ? word : quote(word))).join(' ');
}
