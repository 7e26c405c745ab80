import type { Ability } from '../../catalog/ability.js';
import type { View } from '../../policy/view.js';

/** The abilities that are attached as tools. It holds names, so that policy is asked afresh each time. */
export class WorkingSet {
  /** The newest first, since the cap cuts from the end. */
  #toolsets: readonly string[] = [];
  #chosen: readonly string[] = [];

  has(toolset: string): boolean {
    return this.#toolsets.includes(toolset);
  }

  enable(toolset: string): void {
    this.#toolsets = [toolset, ...this.#toolsets.filter((each) => each !== toolset)];
  }

  disable(toolset: string): void {
    this.#toolsets = this.#toolsets.filter((each) => each !== toolset);
  }

  /** Replaces the single abilities that a ranking chose. */
  choose(abilities: readonly Ability[]): void {
    this.#chosen = abilities.map(({ name }) => name);
  }

  /** In the order of their names, so that the same set is the same list. */
  members(view: View, cap: number): Ability[] {
    const chosen = this.#chosen
      .flatMap((name) => view.lookup(name) ?? [])
      .filter((ability) => view.sees(ability));
    const enabled = this.#toolsets.flatMap((toolset) => membersOf(view, toolset));
    return [...new Set([...chosen, ...enabled])].slice(0, cap).sort((a, b) => (a.name < b.name ? -1 : 1));
  }
}

export function membersOf(view: View, toolset: string): Ability[] {
  return view.abilities.filter(({ groups }) => groups.includes(toolset));
}
