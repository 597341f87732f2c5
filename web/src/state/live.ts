// The board as it is now, kept up to date from the daemon's stream.

import { batch, signal } from "@preact/signals";

import type { Catalog } from "../../generated/schema";
import type { Card } from "../api/card";
import { ask, fetchBoard, problemOf } from "../api/client";
import type { Activity, Change, Problem } from "../api/replies";
import { follow } from "../api/stream";
import { token } from "../api/token";
import { whileWatched } from "./watching";

export type Cards = ReadonlyMap<number, Card>;

/** A hidden card is here once it has changed, so that its open sheet follows it. */
export const liveCards = signal<Cards | null>(null);
export const lastSeq = signal(0);
export const catalog = signal<Catalog>({
  projects: [],
  types: [],
  accounts: [],
  efforts: [],
  runners: [],
});
/** Why the page is not up to date. */
export const outage = signal<Problem | null>(null);
/** The latest lines of each card's agents, each with the last event before it came. */
export const activity = signal<ReadonlyMap<number, { text: string; after: number }[]>>(new Map());

const linesKept = 300;
const reconnectMs = 1000;

export function byId(cards: Card[]): Cards {
  return new Map(cards.map((card) => [card.id, card]));
}

export async function loadCatalog(): Promise<void> {
  catalog.value = (await ask("catalog", {})).result;
}

function changed(change: Change): void {
  const cards = new Map(liveCards.value);
  for (const card of change.cards) {
    if (card.deleted) cards.delete(card.id);
    else cards.set(card.id, card);
  }
  batch(() => {
    liveCards.value = cards;
    lastSeq.value = change.seq;
  });
  if (change.events.some(({ type }) => /^(workspace|project)\./.test(type))) {
    loadCatalog().catch(console.warn);
  }
}

function acted(lines: Activity[]): void {
  const all = new Map(activity.value);
  for (const { card, text } of lines) {
    const earlier = (all.get(card) ?? []).slice(1 - linesKept);
    all.set(card, [...earlier, { text, after: lastSeq.value }]);
  }
  activity.value = all;
}

async function loadBoard(): Promise<void> {
  const board = await fetchBoard();
  batch(() => {
    liveCards.value = byId(board.cards);
    lastSeq.value = board.seq;
  });
}

/** Each connection starts from the whole board, since the log may have been restored meanwhile. */
async function connect(signal: AbortSignal): Promise<void> {
  try {
    await Promise.all([loadBoard(), loadCatalog()]);
    await follow(lastSeq.value, { opened: () => (outage.value = null), changed, acted }, signal);
  } catch (error) {
    if (!signal.aborted) outage.value = problemOf(error);
  }
}

export async function stayConnected(): Promise<void> {
  while (token.value !== null) {
    await whileWatched(connect);
    await new Promise((resolve) => setTimeout(resolve, reconnectMs));
  }
}
