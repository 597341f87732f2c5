// The keys that work on a tile.

import type { Card } from "../api/card";
import { openMoveDialog } from "../card/MoveDialog";
import { moveOneStage } from "../card/moving";
import { filledColumns, focusCard } from "./focus";

const steps: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  PageUp: [0, -10],
  PageDown: [0, 10],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

function step(from: number, across: number, down: number): void {
  const columns = filledColumns();
  const column = columns.findIndex((ids) => ids.includes(from));
  const row = (columns[column]?.indexOf(from) ?? 0) + down;
  const ids = columns[column + across] ?? [];
  focusCard(ids[Math.max(0, Math.min(row, ids.length - 1))]);
}

export function onTileKey(event: KeyboardEvent, card: Card): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [across, down] = steps[event.key] ?? [0, 0];
  if (event.key === "m") openMoveDialog(card);
  else if (across === 0 && down === 0) return;
  else if (!event.shiftKey || across === 0) step(card.id, across, down);
  else if (!event.repeat) moveOneStage(card, across); // A held key must not pass gate after gate.
  event.preventDefault();
}
