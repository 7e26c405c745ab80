import { styleText } from 'node:util';
import { revealHidden } from '../util/text.js';

type Style = Parameters<typeof styleText>[0];

/** Text and how to show it. Only this can colour output, so a site's own escape codes stay text. */
export interface Styled {
  readonly text: string;
  readonly style: Style;
}

export type Part = string | Styled;

export const styled = (style: Style, text: string): Styled => ({ text, style });

export const EFFECT_STYLES = { read: 'green', write: 'yellow', destructive: 'red' } as const;

const textOf = (part: Part): string => (typeof part === 'string' ? part : part.text);

/** Results go to stdout, and everything else to stderr. */
export class Terminal {
  /** A person is there to answer. */
  readonly interactive = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  /** A pipe gives several answers at once. */
  readonly #typedAhead: string[] = [];

  print(...parts: Part[]): void {
    write(process.stdout, parts);
  }

  note(...parts: Part[]): void {
    write(process.stderr, parts);
  }

  warn(message: string): void {
    this.note(styled('yellow', 'wp-abilities: '), message);
  }

  json(value: unknown): void {
    this.print(JSON.stringify(value, null, 2));
  }

  /** Aligned columns. On a terminal, the last is cut to fit. */
  table(rows: readonly (readonly Part[])[], indent = ''): void {
    const widths = (rows[0] ?? []).map((_, at) =>
      rows.reduce((most, row) => Math.max(most, textOf(row[at] ?? '').length), 0),
    );
    const taken = widths.slice(0, -1).reduce((sum, width) => sum + width + 2, indent.length);
    const room = Math.max(30, (process.stdout.columns || Number.POSITIVE_INFINITY) - taken);
    for (const row of rows) {
      const cells = row.map((cell, at) => {
        const text = textOf(cell);
        const fitted =
          at < row.length - 1
            ? text.padEnd((widths[at] ?? 0) + 2)
            : text.length > room
              ? `${text.slice(0, room - 1)}…`
              : text;
        return typeof cell === 'string' ? fitted : { ...cell, text: fitted };
      });
      this.print(indent, ...cells);
    }
  }

  /** One line of input, or undefined if input ends or `signal` aborts. */
  async ask(
    question: string,
    { signal, secret = false }: { signal?: AbortSignal; secret?: boolean } = {},
  ): Promise<string | undefined> {
    // A person must see each question before they answer it.
    if (this.interactive) this.#typedAhead.length = 0;
    if (this.#typedAhead.length > 0 || process.stdin.readableEnded) return this.#typedAhead.shift();
    const { createInterface } = await import('node:readline');
    if (secret) process.stderr.write(question);
    // Without an output, nothing that is typed is echoed.
    const reader = createInterface({
      input: process.stdin,
      output: secret ? undefined : process.stderr,
      terminal: this.interactive,
      prompt: question,
      signal,
    });
    reader.prompt();
    reader.on('line', (line) => this.#typedAhead.push(line.trim()));
    await new Promise((resolve) => reader.once('line', resolve).once('close', resolve));
    reader.close();
    const answer = this.#typedAhead.shift();
    if (secret || !this.interactive || answer === undefined) process.stderr.write('\n');
    return answer;
  }

  async confirm(question: string, signal?: AbortSignal): Promise<boolean> {
    return /^y(es)?$/i.test((await this.ask(`${question} [y/N] `, { signal })) ?? '');
  }
}

function write(stream: NodeJS.WriteStream, parts: readonly Part[]): void {
  // `hasColors` knows NO_COLOR and FORCE_COLOR.
  const colours = stream.isTTY && stream.hasColors();
  const pieces = parts.map((part) => {
    const text = revealHidden(textOf(part));
    return colours && typeof part !== 'string'
      ? styleText(part.style, text, { validateStream: false })
      : text;
  });
  stream.write(`${pieces.join('')}\n`);
}
