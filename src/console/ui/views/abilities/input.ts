import { useState } from 'preact/hooks';
import { type Draft, readDraft, writeDraft } from './draft.js';

interface Entered {
  readonly draft: Draft;
  /** Set while the input is edited as JSON. */
  readonly json?: string;
  /** The JSON could not be shown as a form. */
  readonly isUnreadable?: boolean;
}

/** By ability, while the page is open. Input may hold a password, so it goes into no address and no storage. */
const kept = new Map<string, Entered>();

/** What was typed for an ability. It outlives a change of tab, of view, and between the form and JSON. */
export function useInput(ability: string) {
  const [entered, setEntered] = useState(kept.get(ability) ?? { draft: undefined });
  const enter = (next: Entered) => {
    kept.set(ability, next);
    setEntered(next);
  };
  const text = entered.json ?? writeDraft(entered.draft);
  return {
    ...entered,
    text,
    setDraft: (draft: Draft) => enter({ draft }),
    setJson: (json: string) => enter({ draft: undefined, json }),
    showForm() {
      try {
        enter({ draft: readDraft(text) });
      } catch {
        enter({ ...entered, isUnreadable: true });
      }
    },
  };
}
