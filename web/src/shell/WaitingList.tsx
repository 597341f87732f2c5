import { computed } from "@preact/signals";
import { CircleCheck, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { type Card, ownCheckpoint } from "../api/card";
import { kept } from "../state/kept";
import { liveCards } from "../state/live";
import { linkToWhatWaits, page } from "../state/route";
import { cards, isRewinding, loadProblem } from "../state/shown";
import { toneOf, wantOf } from "../text/format";
import { withControls } from "../text/wording";
import { Button, IconButton } from "../ui/controls";
import { Empty, Pending } from "../ui/parts";

const pageSize = 50;

export const showsWaiting = kept("shows-waiting", false);

export function toggleWaiting(): void {
  showsWaiting.set(!showsWaiting.value);
}

/** Whatever the filters say: nothing on the board that waits may be missed. */
export const waitingCards = computed(() =>
  [...cards.value.values()].filter((card) => !card.hidden && (ownCheckpoint(card) ?? card.problem)),
);

function Entry({ card }: { card: Card }) {
  const waiting = ownCheckpoint(card);
  const isOpen = page.value.view === "card" && page.value.id === card.id;
  return (
    <li>
      <a href={linkToWhatWaits(card)} aria-current={isOpen}>
        <span class="row">
          <span class={`chip ${waiting ? toneOf(waiting) : "bad"}`}>
            {waiting ? wantOf(waiting) : "Problem"}
          </span>
          <span class="muted small">
            #{card.id} · {card.project}
          </span>
        </span>
        <strong>{card.title}</strong>
        <span class="muted small clamped">
          {withControls(waiting?.message ?? card.problem ?? "")}
        </span>
      </a>
    </li>
  );
}

function NoEntries() {
  if (liveCards.value === null || isRewinding.value) return <Pending problem={loadProblem.value} />;
  return <Empty icon={CircleCheck} title="Nothing waits for you" />;
}

export function WaitingList() {
  const [shown, setShown] = useState(pageSize);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => list.current?.querySelector("a")?.focus(), []);
  const all = waitingCards.value;
  return (
    <aside class="waiting-list" aria-label="Needs you">
      <div class="row">
        <h2 class="grow">Needs you</h2>
        <IconButton icon={X} label="Close the list" onClick={toggleWaiting} />
      </div>
      {all.length === 0 && <NoEntries />}
      <ul ref={list}>
        {all.slice(0, shown).map((card) => (
          <Entry key={card.id} card={card} />
        ))}
      </ul>
      {all.length > shown && <Button onClick={() => setShown(shown + pageSize)}>Show more</Button>}
    </aside>
  );
}
