import { type Signal, signal } from "@preact/signals";

import { load, store } from "./storage";

const shared = new Map<string, Signal<unknown>>();

export interface Kept<T> {
  value: T;
  set(value: T): void;
  clear(): void;
}

/** A draft or preference that survives a reload. All who name the same key share it. */
export function kept<T>(key: string, initial: T): Kept<T> {
  const held = shared.get(key) ?? signal(load<unknown>(key, undefined));
  shared.set(key, held);
  const set = (value: T | undefined) => {
    held.value = value;
    store(key, value);
  };
  return {
    get value() {
      return (held.value as T | undefined) ?? initial;
    },
    set,
    clear: () => set(undefined),
  };
}

/** Clears a draft that has been sent, unless more was typed meanwhile. Says whether it did. */
export function clearIfStill<T>(draft: Kept<T>, sent: T): boolean {
  const isSame = JSON.stringify(draft.value) === JSON.stringify(sent);
  if (isSame) draft.clear();
  return isSame;
}

// Another tab has changed it. Without this, the two would write over each other's comments.
addEventListener("storage", () => {
  for (const [key, held] of shared) held.value = load<unknown>(key, undefined);
});
