import { Check, CircleAlert, X } from "lucide-preact";

import { type Card, ownCheckpoint } from "../api/card";
import { label, wantOf } from "../text/format";
import { StageDot } from "../ui/parts";

/** All subcards go to Doing with their masterplan, and there wait for their turn. */
function hasNotBegun(card: Card): boolean {
  return card.stage === "doing" && !card.running && !card.worktree && !card.subcards?.length;
}

export function stateOf(card: Card): string {
  const waiting = ownCheckpoint(card);
  if (waiting) return wantOf(waiting);
  if (card.resolution === "with-masterplan") return "Closed undone";
  return hasNotBegun(card) ? "Not begun" : label(card.resolution ?? card.stage);
}

export function StateMark({ card }: { card: Card }) {
  if (card.resolution === "done") return <Check class="good" size={13} aria-hidden />;
  if (card.resolution) return <X class="muted" size={13} aria-hidden />;
  if (ownCheckpoint(card)) return <CircleAlert class="attention" size={13} aria-hidden />;
  if (card.running) return <span class="pulse" />;
  return <StageDot stage={hasNotBegun(card) ? "backlog" : card.stage} />;
}
