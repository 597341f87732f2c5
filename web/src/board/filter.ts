import { computed, effect, signal } from "@preact/signals";

import type { Card } from "../api/card";
import type { Problem } from "../api/replies";
import { load, store } from "../state/storage";

export const states = ["needs-you", "running", "blocked"] as const;

interface Filter {
  search: string;
  project?: string;
  type?: string;
  state?: (typeof states)[number];
}

/** Each tab has its own, which survives a reload. */
export const filter = signal(load<Filter>("filter", { search: "" }, "sessionStorage"));
effect(() => store("filter", filter.value, "sessionStorage"));

/** The cards in whose text the daemon has found the search. The page knows only their titles. */
export const foundInText = signal<ReadonlySet<number>>(new Set());
export const searchProblem = signal<Problem | undefined>(undefined);

export const isFiltered = computed(() => Object.values(filter.value).some(Boolean));

export function narrow(change: Partial<Filter>): void {
  filter.value = { ...filter.value, ...change };
}

export function clearFilter(): void {
  filter.value = { search: "" };
}

const isIn = {
  "needs-you": (card: Card) => !!card.checkpoints?.length,
  running: (card: Card) => !!card.running,
  blocked: (card: Card) => !!card.blocked,
};

export const fits = computed(() => {
  const { search, project, type, state } = filter.value;
  const found = foundInText.value;
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const isNamed = (card: Card) =>
    words.every(
      (word) => word === `#${card.id}` || `${card.id} ${card.title}`.toLowerCase().includes(word),
    );
  return (card: Card) =>
    (!project || card.project === project) &&
    (!type || card.type === type) &&
    (!state || isIn[state](card)) &&
    (isNamed(card) || found.has(card.id));
});

/** For a card that has just been filed. */
export function bringIntoView(card: Card): void {
  if (!fits.value(card)) clearFilter();
}
