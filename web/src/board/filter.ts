import { computed, signal } from "@preact/signals";

import type { Card } from "../api/card";

export const states = ["needs-you", "running", "blocked"] as const;

interface Filter {
  search: string;
  project?: string;
  type?: string;
  state?: (typeof states)[number];
}

export const filter = signal<Filter>({ search: "" });

/** The cards in whose text the daemon has found the search. The page knows only their titles. */
export const foundInText = signal<ReadonlySet<number>>(new Set());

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
