// A reply can be lost after its command took effect. Under the same id, asking again adds nothing.
// So an id is kept, for all tabs and over a reload, until the daemon has been heard.

import { load, store } from "./storage";

interface Unanswered {
  digest: string;
  id: string;
}

export interface CommandId {
  id: string;
  /** The daemon has answered, so the same request once more is a new one. */
  release(): void;
}

async function digestOf(text: string): Promise<string> {
  const bytes = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return btoa(String.fromCharCode(...new Uint8Array(bytes)));
}

/** A card keeps one id, since after another command on it the same words mean something new. */
export async function idFor(request: string, card?: string | null): Promise<CommandId> {
  const digest = await digestOf(request);
  const key = `unanswered.${card ?? digest}`;
  const earlier = load<Unanswered | null>(key, null);
  const id = earlier?.digest === digest ? earlier.id : crypto.randomUUID().replaceAll("-", "");
  store(key, { digest, id });
  const release = () => {
    if (load<Unanswered | null>(key, null)?.id === id) store(key, undefined);
  };
  return { id, release };
}
