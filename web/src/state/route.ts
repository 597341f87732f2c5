// The address: #/, #/card/12, #/card/12/review, #/morning or #/settings/models, each with an
// optional ?at=SEQ.

import { computed, signal } from "@preact/signals";

import { awaitsReview, type Card } from "../api/card";

export type Page =
  | { view: "board" }
  | { view: "card"; id: number; tab?: string }
  | { view: "settings" | "morning"; tab?: string };

export const board: Page = { view: "board" };

function pageIn(path: string): Page {
  const [, view, first, second] = path.split("/");
  if (view === "card" && /^\d+$/.test(first ?? "")) return { view, id: Number(first), tab: second };
  return view === "settings" || view === "morning" ? { view, tab: first } : board;
}

const hash = signal(location.hash);
addEventListener("hashchange", () => (hash.value = location.hash));

const path = computed(() => hash.value.split("?")[0] ?? "");
export const page = computed(() => pageIn(path.value));

/** The event that the page is rewound to, or null in the present. */
export const at = computed(() => {
  const given = /[?&]at=(\d+)/.exec(hash.value)?.[1];
  return given === undefined ? null : Number(given);
});

export const inPast = computed(() => at.value !== null);

export function linkTo(to: Page, when = at.value): string {
  const parts = to.view === "board" ? [] : [to.view, to.view === "card" && to.id, to.tab];
  return `#/${parts.filter(Boolean).join("/")}${when === null ? "" : `?at=${when}`}`;
}

export function cardLink(id: number, tab?: string): string {
  return linkTo({ view: "card", id, tab });
}

/** The tab on which its checkpoint is answered. */
export function linkToWhatWaits(card: Card): string {
  return cardLink(card.id, awaitsReview(card) ? "review" : undefined);
}

export function go(to: Page, when = at.value): void {
  location.hash = linkTo(to, when);
  hash.value = location.hash;
}

let pendingWrite: number | undefined;

/** A slider's steps are one entry of the browser's history, which limits how often it is written. */
export function rewind(to: number | null): void {
  if (to === null || at.value === null) return go(page.value, to);
  hash.value = linkTo(page.value, to);
  pendingWrite ??= setTimeout(() => {
    pendingWrite = undefined;
    history.replaceState(null, "", hash.value);
  }, 100);
}
