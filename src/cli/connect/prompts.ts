import { AdapterError } from '../../util/errors.js';
import type { CommandContext } from '../context.js';
import { styled } from '../terminal.js';

export interface Choice {
  readonly name: string;
  readonly about?: string | undefined;
}

/** Asks a person, and asks again after a wrong answer. With `--yes` or without a terminal, the defaults stand. */
export class Prompts {
  readonly #context: CommandContext<{ yes?: boolean }>;

  constructor(context: CommandContext<{ yes?: boolean }>) {
    this.#context = context;
  }

  get areShown(): boolean {
    return this.#context.terminal.interactive && !this.#context.options.yes;
  }

  async one(question: string, choices: readonly Choice[], fallback: string): Promise<string> {
    const [chosen = fallback] = await this.#choose(question, choices, [fallback], 'One number');
    return chosen;
  }

  several(
    question: string,
    choices: readonly Choice[],
    fallback: readonly string[],
  ): Promise<readonly string[]> {
    return this.#choose(question, choices, fallback, 'Numbers, or none');
  }

  /** `read` gives undefined for an answer that will not do, and `complaint` then says why. */
  async text<Value>(
    question: string,
    { prompt, fallback, complaint }: { prompt: string; fallback: Value; complaint: string },
    read: (answer: string) => Value | undefined,
    choices: readonly Choice[] = [],
  ): Promise<Value> {
    const { terminal, signal } = this.#context;
    if (!this.areShown) return fallback;
    terminal.note('\n', styled('bold', question));
    const width = Math.max(...choices.map(({ name }) => name.length));
    for (const [at, { name, about = '' }] of choices.entries())
      terminal.note(
        styled('cyan', String(at + 1).padStart(3)),
        `  ${name.padEnd(width)}  `,
        styled('dim', about),
      );
    for (;;) {
      const answer = await terminal.ask(`${prompt} [${String(fallback) || 'none'}]: `, { signal });
      if (answer === undefined)
        throw new AdapterError('cancelled', "Cancelled. No client's config was changed.");
      const value = answer === '' ? fallback : read(answer);
      if (value !== undefined) return value;
      terminal.note(styled('yellow', complaint));
    }
  }

  #choose(
    question: string,
    choices: readonly Choice[],
    fallback: readonly string[],
    prompt: 'One number' | 'Numbers, or none',
  ): Promise<readonly string[]> {
    const read = (answer: string) => {
      const words = answer.toLowerCase().match(/[^\s,;]+/g) ?? [];
      if (prompt === 'One number' && words.length !== 1) return undefined;
      if (prompt !== 'One number' && words.join() === 'none') return [];
      const names = words.map(
        (word) =>
          (choices[Number(word) - 1] ?? choices.find(({ name }) => name.toLowerCase() === word))?.name,
      );
      return names.every((name) => name !== undefined) ? [...new Set(names)] : undefined;
    };
    return this.text(
      question,
      { prompt, fallback, complaint: `Choose from 1 to ${choices.length}.` },
      read,
      choices,
    );
  }
}
