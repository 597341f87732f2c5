import { useComputed } from "@preact/signals";
import { CalendarClock, ChevronDown, ChevronRight, Lock, TriangleAlert } from "lucide-preact";
import { useRef } from "preact/hooks";

import type { Card } from "../api/card";
import { activity, catalog } from "../state/live";
import { inPast, linkToWhatWaits } from "../state/route";
import { cards } from "../state/shown";
import { capital, cardsOf, costOf, count, label, scheduleOf, toneOf, wantOf } from "../text/format";
import { Meter, StageDot } from "../ui/parts";
import { pointedAt } from "./BlockerLinks";
import { useDraggable } from "./dragging";
import { onTileKey } from "./keys";
import { type Row, toggleStack, unfolded } from "./lanes";

function Working({ card }: { card: Card }) {
  const said = useComputed(() => activity.value.get(card.id)?.at(-1)?.text).value;
  const text =
    (card.running && !inPast.value && said) || capital(card.activity ?? "agents are working");
  return (
    <p class="tile-note" title={text}>
      {card.running && <span class="pulse" />}
      <span class="clipped">{text}</span>
    </p>
  );
}

/** The one thing about the card that matters most now. */
function Status({ card }: { card: Card }) {
  const [waiting, ...more] = card.checkpoints ?? [];
  if (waiting) {
    return (
      <span class={`chip ${toneOf(waiting)}`}>
        {wantOf(waiting)} {more.length > 0 && `+${more.length}`}
      </span>
    );
  }
  if (card.stage === "closed") return null;
  if (card.blocked) {
    return (
      <p class="tile-note">
        <Lock size={12} aria-hidden />
        <span class="clipped">Blocked by {cardsOf(card.open_blockers)}</span>
      </p>
    );
  }
  if (card.fires) {
    return (
      <p class="tile-note">
        <CalendarClock size={12} aria-hidden />
        <span class="clipped">{scheduleOf(card.fires)}</span>
      </p>
    );
  }
  return card.running || card.activity ? <Working card={card} /> : null;
}

/** A masterplan's progress is that of its subcards, of which only a done one counts as done. */
function Progress({ card }: { card: Card }) {
  const subcards = card.subcards ?? [];
  const doneSubcards = subcards.filter((id) => cards.value.get(id)?.resolution === "done").length;
  const total = subcards.length || (card.tasks_total ?? 0);
  const done = subcards.length > 0 ? doneSubcards : (card.tasks_done ?? 0);
  const isClosed = card.stage === "closed";
  if (!isClosed && total === 0 && !card.cost_usd) return null;
  return (
    <div class="tile-foot">
      {!isClosed && total > 0 && <Meter label="Progress" value={done} max={total} />}
      <span class="grow">
        {isClosed ? label(card.resolution ?? "closed") : total > 0 ? `${done}/${total}` : "Spent"}
      </span>
      <span>{costOf(card)}</span>
    </div>
  );
}

function StackToggle({ card }: { card: Card }) {
  const isOpen = unfolded.value.has(card.id);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <button
      type="button"
      class="stack-toggle"
      aria-expanded={isOpen}
      onClick={() => toggleStack(card.id)}
    >
      <Chevron size={13} aria-hidden />
      {count(card.subcards?.length ?? 0, "subcard")} · {card.open_subcards ?? 0} open
    </button>
  );
}

function Heading({ card }: { card: Card }) {
  const project = catalog.value.projects.length > 1 && card.project;
  return (
    <div class="tile-head">
      <span class="clipped grow">{[`#${card.id}`, project].filter(Boolean).join(" · ")}</span>
      {card.problem && (
        <TriangleAlert class="bad" size={13} role="img" aria-label="Has a problem" />
      )}
      {card.type !== "auto" && (
        <span class="type" data-type={card.type}>
          {card.type}
        </span>
      )}
    </div>
  );
}

export function Tile({ card, isStacked, isTabStop }: Row & { isTabStop: boolean }) {
  const element = useRef<HTMLDivElement>(null);
  useDraggable(element, card);
  const hasStack = !!card.subcards?.length;
  const point = () => (pointedAt.value = card.id);
  const leave = () => (pointedAt.value = null);
  return (
    <div
      ref={element}
      class={isStacked ? "tile stacked" : "tile"}
      data-card={card.id}
      data-stage={card.stage}
      data-folded={hasStack && !unfolded.value.has(card.id)}
      onMouseEnter={point}
      onMouseLeave={leave}
      onFocusIn={point}
      onFocusOut={leave}
      onKeyDown={(event) => onTileKey(event, card)}
    >
      {!isStacked && <Heading card={card} />}
      <a
        class="tile-title"
        href={linkToWhatWaits(card)}
        draggable={false}
        tabIndex={isTabStop ? 0 : -1}
        title={isStacked ? `#${card.id}, in ${label(card.stage)}` : undefined}
      >
        {isStacked && <StageDot stage={card.stage} />}
        {card.title}
      </a>
      <Status card={card} />
      {!isStacked && <Progress card={card} />}
      {hasStack && <StackToggle card={card} />}
    </div>
  );
}
