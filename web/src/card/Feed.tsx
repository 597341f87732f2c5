import { SendHorizontal } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Frame } from "../../generated/schema";
import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import type { LogEvent } from "../api/replies";
import { command } from "../state/command";
import { clearIfStill, kept } from "../state/kept";
import { activity } from "../state/live";
import { at, inPast } from "../state/route";
import { detailOf } from "../text/events";
import { capital, clock } from "../text/format";
import { DraftArea, IconButton } from "../ui/controls";
import { Trouble } from "../ui/parts";
import { useTimeline } from "./timeline";

const eventsShown = 150;

function Message({ card }: { card: Card }) {
  const draft = kept(`say.${card.id}`, "");
  const send = async (event: Event) => {
    event.preventDefault();
    const text = draft.value;
    if (text.trim() && (await command("say", { ...refTo(card.id), text })))
      clearIfStill(draft, text);
  };
  const sendOnEnter = (event: KeyboardEvent) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) void send(event);
  };
  return (
    <form class="row" onSubmit={send}>
      <DraftArea
        label="Message to the agent"
        placeholder="Message the agent, for its next turn"
        rows={1}
        draft={draft}
        onKeyDown={sendOnEnter}
      />
      <IconButton type="submit" icon={SendHorizontal} label="Send" />
    </form>
  );
}

function Entry({ card, event }: { card: number; event: LogEvent }) {
  return (
    <div class="feed-entry">
      <time dateTime={event.time}>{clock(event.time)}</time>
      <div>
        {event.card !== card && `#${event.card} `}
        {event.sentence.text}
        <p class="muted clamped">{detailOf(event)}</p>
      </div>
    </div>
  );
}

/** The card's events, and between them what its agents have said since the page was opened. */
function entriesOf(card: Card, frames: Frame[] = []) {
  const news = frames
    .flatMap((frame) => frame.records)
    .filter(({ sentence, seq }) => sentence.is_news && seq <= (at.value ?? Infinity))
    .slice(-eventsShown);
  const events = news.map((event) => ({
    order: event.seq,
    view: <Entry key={event.seq} card={card.id} event={event} />,
  }));
  const speakers = inPast.value ? [] : [card.id, ...(card.subcards ?? [])];
  const lines = speakers.flatMap((id) =>
    (activity.value.get(id) ?? []).map(({ text, after }) => ({
      order: after,
      view: <p class="said">{id === card.id ? text : `#${id} ${text}`}</p>,
    })),
  );
  return [...events, ...lines].sort((a, b) => a.order - b.order).map(({ view }) => view);
}

export function Feed({ card }: { card: Card }) {
  const scroller = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const { data, problem } = useTimeline(card.id);
  const entries = entriesOf(card, data?.frames);

  useLayoutEffect(() => {
    if (isAtEnd.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [entries]);
  const notePlace = ({ scrollTop, clientHeight, scrollHeight }: HTMLElement) => {
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < 24;
  };
  return (
    <section class="feed" aria-label="Agent feed">
      <div class="row">
        <h3 class="grow">Agent feed</h3>
        {card.running && <span class="pulse" />}
        <span class="muted small clipped">{capital(card.activity ?? "")}</span>
      </div>
      <div
        ref={scroller}
        class="feed-lines"
        role="log"
        aria-label="What has happened"
        tabIndex={0}
        onScroll={(event) => notePlace(event.currentTarget)}
      >
        {entries}
        <Trouble problem={problem} />
      </div>
      {!inPast.value && card.stage !== "closed" && <Message card={card} />}
    </section>
  );
}
