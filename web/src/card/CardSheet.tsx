import { ChevronDown, X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import { focusCard, isTyping } from "../board/focus";
import { laneOf } from "../board/lanes";
import { MissionTab } from "../mission/MissionTab";
import { ReviewTab } from "../review/ReviewTab";
import { useQuery } from "../state/query";
import { at, board, cardLink, go, inPast, page } from "../state/route";
import { cards } from "../state/shown";
import { label } from "../text/format";
import { HistoryTab } from "../travel/HistoryTab";
import { Button, IconButton } from "../ui/controls";
import { Pending, StageDot, Tabs } from "../ui/parts";
import { CardTab } from "./CardTab";
import { openMoveDialog } from "./MoveDialog";

export const cardTabs = ["card", "review", "mission", "history"];

function Head({ id, card, tab }: { id: number; card?: Card; tab: string }) {
  return (
    <div class="sheet-head">
      <div class="row">
        <h2 class="grow">
          <span class="muted">#{id}</span> {card?.title}
        </h2>
        {card && (
          <Button
            aria-label={`Move from ${label(laneOf(card))}`}
            disabled={inPast.value}
            onClick={() => openMoveDialog(card)}
          >
            <StageDot stage={laneOf(card)} /> {label(laneOf(card))}{" "}
            <ChevronDown size={14} aria-hidden />
          </Button>
        )}
        <IconButton icon={X} label="Close the card" onClick={() => go(board)} />
      </div>
      <Tabs
        label="Views of the card"
        tabs={cardTabs}
        current={tab}
        linkOf={(to) => cardLink(id, to === "card" ? undefined : to)}
      />
    </div>
  );
}

function Tab({ card, tab }: { card: Card; tab: string }) {
  // A new one for each commit, so that one commit's diff never stands above another's approval.
  if (tab === "review") return <ReviewTab key={card.verification?.commit} card={card} />;
  return tab === "mission" ? <MissionTab card={card} /> : <CardTab card={card} />;
}

export function CardSheet({ id, tab = "card" }: { id: number; tab?: string }) {
  const sheet = useRef<HTMLDivElement>(null);
  const version = cards.value.get(id);
  const { data: card, problem } = useQuery(
    "show",
    { ...refTo(id), with_body: true },
    { at: at.value, version },
  );
  useEffect(() => {
    sheet.current?.focus();
    // Typing a search closes the card too, and must keep the focus.
    return () => page.value.view === "board" && !isTyping(document.activeElement) && focusCard(id);
  }, [id]);

  return (
    <div class="scrim" onMouseDown={(event) => event.target === event.currentTarget && go(board)}>
      <div
        ref={sheet}
        class="sheet"
        data-tab={tab}
        role="dialog"
        aria-label={`Card ${id}`}
        tabIndex={-1}
      >
        <Head id={id} card={card ?? version} tab={tab} />
        {tab === "history" ? (
          <HistoryTab id={id} />
        ) : card ? (
          <Tab card={card} tab={tab} />
        ) : (
          <Pending problem={problem} />
        )}
      </div>
    </div>
  );
}
