// The cards on show: the live ones, or those of the moment that the page is rewound to.

import { computed, effect, signal } from "@preact/signals";

import { fetchBoard, problemOf } from "../api/client";
import type { Problem } from "../api/replies";
import { byId, type Cards, liveCards, outage } from "./live";
import { at } from "./route";

interface Past {
  /** The events after which the board was like this: part of one batch. */
  first: number;
  last: number;
  cards: Cards;
  /** Why they could not be loaded. */
  problem?: Problem;
}

const past = signal<Past | null>(null);
const noCards: Cards = new Map();
let isLoading = false;

function holds(seq: number): boolean {
  return past.value !== null && past.value.first <= seq && seq <= past.value.last;
}

/** One request at a time, so that a dragged slider skips the moments it has passed. */
async function catchUp(): Promise<void> {
  isLoading = true;
  try {
    for (let seq = at.value; seq !== null && !holds(seq); seq = at.value) {
      const board = await fetchBoard(seq);
      past.value = { first: seq, last: Math.max(seq, board.seq), cards: byId(board.cards) };
    }
  } catch (error) {
    past.value = { first: 0, last: -1, cards: noCards, problem: problemOf(error) };
  }
  isLoading = false;
}

effect(() => {
  if (at.value === null) past.value = null;
  else queueMicrotask(() => void (isLoading || catchUp()));
});

effect(() => {
  if (outage.value === null) queueMicrotask(() => void (isLoading || catchUp()));
});

export const cards = computed(() => past.value?.cards ?? liveCards.value ?? noCards);

/** The cards on show are not yet those of the slider's moment. */
export const isRewinding = computed(() => at.value !== null && !holds(at.value));

/** Set when no cards are on show because none could be loaded. */
export const loadProblem = computed(() =>
  liveCards.value === null ? outage.value : (past.value?.problem ?? null),
);
