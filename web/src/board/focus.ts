// The focus on the board. Tiles come and go as columns scroll, so the focus is asked for by
// card, and the column that holds the card brings it into view.

import { signal } from "@preact/signals";

import { isBacklogOpen, type Lane, lanes, rowsByLane } from "./lanes";

/** The card to focus; with a lane, once it has arrived there. */
export const wantedFocus = signal<{ id: number; lane?: Lane } | null>(null);

export function filledColumns(): number[][] {
  return lanes
    .filter((lane) => lane !== "backlog" || isBacklogOpen.value)
    .map((lane) => (rowsByLane.value.get(lane) ?? []).map((row) => row.card.id))
    .filter((ids) => ids.length > 0);
}

export function focusCard(id: number | undefined, lane?: Lane): void {
  if (id !== undefined) wantedFocus.value = { id, lane };
}

export function focusBoard(): void {
  focusCard(filledColumns()[0]?.[0]);
}

export function isTyping(target: EventTarget | null): target is HTMLElement {
  const fields = "textarea, select, input:not([type=checkbox], [type=radio], [type=range])";
  return target instanceof HTMLElement && target.isConnected && target.matches(fields);
}

// A card that turns up later must not take the focus out of a field.
addEventListener("input", () => (wantedFocus.value = null), true);
