// Which cards stand in which column, in what order.

import { computed, signal } from "@preact/signals";

import { Stage } from "../../generated/schema";
import type { Card } from "../api/card";
import { kept } from "../state/kept";
import { cards } from "../state/shown";
import { fits, isFiltered } from "./filter";

export type Lane = Stage | "backlog";
export const lanes: readonly Lane[] = ["backlog", ...Stage];

export interface Row {
  card: Card;
  /** It stands under its masterplan, whatever its own stage. */
  isStacked: boolean;
}

export const showsBacklog = kept("shows-backlog", false);

/** The masterplans whose subcards are spread out. */
export const unfolded = signal<ReadonlySet<number>>(new Set());

export function toggleStack(id: number): void {
  const ids = new Set(unfolded.value);
  if (!ids.delete(id)) ids.add(id);
  unfolded.value = ids;
}

export function laneOf(card: Card): Lane {
  return card.idea ? "backlog" : card.stage;
}

/** What needs a person comes first, then what closed last, then the newest. */
function byUrgency(a: Card, b: Card): number {
  const [first, second] = [a.closed_at ?? "", b.closed_at ?? ""];
  return (
    Number(!a.checkpoints?.length) - Number(!b.checkpoints?.length) ||
    Number(first < second) - Number(first > second) ||
    b.id - a.id
  );
}

export const rowsByLane = computed(() => {
  const all = cards.value;
  const isShown = (card: Card | undefined): card is Card =>
    !!card && !card.hidden && fits.value(card);
  const stackOf = (card: Card): Row[] =>
    (unfolded.value.has(card.id) ? (card.subcards ?? []) : [])
      .map((id) => all.get(id))
      .filter(isShown)
      .map((subcard) => ({ card: subcard, isStacked: true }));

  const rows = new Map<Lane, Row[]>(lanes.map((lane) => [lane, []]));
  const tops = [...all.values()].filter(
    (card) => isShown(card) && !isShown(all.get(card.parent ?? 0)),
  );
  for (const card of tops.sort(byUrgency)) {
    rows.get(laneOf(card))?.push({ card, isStacked: false }, ...stackOf(card));
  }
  return rows;
});

/** A match among the ideas must not stay folded away. */
export const isBacklogOpen = computed(
  () => showsBacklog.value || (isFiltered.value && !!rowsByLane.value.get("backlog")?.length),
);
