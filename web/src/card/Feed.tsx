import { SendHorizontal } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { refTo } from "../api/asks";
import type { Card } from "../api/card";
import type { LogEvent } from "../api/replies";
import { command } from "../state/command";
import { kept } from "../state/kept";
import { activity } from "../state/live";
import { at, inPast } from "../state/route";
import { detailOf, headlineOf } from "../text/events";
import { capital, clock } from "../text/format";
import { DraftArea, IconButton } from "../ui/controls";
import { useTimeline } from "./timeline";

const eventsShown = 150;
const newsworthy =
  /^(card\.(filed|moved)|run\.(started|ended)|checkpoint|feedback|message|note|task\.ticked|decision|warning|wave|work\.(checked|delivered|judged))/;

function Message({ card }: { card: Card }) {
  const draft = kept(`say.${card.id}`, "");
  const send = async (event: Event) => {
    event.preventDefault();
    if (draft.value.trim() && (await command("say", { ...refTo(card.id), text: draft.value })))
      draft.clear();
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

/** An event, and after a run's start what its agent has said since the page was opened. */
function Entry({ event }: { event: LogEvent }) {
  const startsRun = event.type === "run.started" && !inPast.value;
  const lines = startsRun ? activity.value.get(event.card ?? 0) : undefined;
  return (
    <div class="feed-entry">
      <time dateTime={event.time}>{clock(event.time)}</time>
      <div>
        {headlineOf(event)}
        <p class="muted clamped">{detailOf(event)}</p>
        {lines
          ?.filter(({ run }) => run === event.data.run)
          .map(({ text }) => (
            <p class="said">{text}</p>
          ))}
      </div>
    </div>
  );
}

export function Feed({ card }: { card: Card }) {
  const scroller = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const events = (useTimeline(card.id).data?.frames ?? [])
    .flatMap((frame) => frame.records)
    .filter(({ type, seq }) => newsworthy.test(type) && seq <= (at.value ?? Infinity))
    .slice(-eventsShown);

  useLayoutEffect(() => {
    if (isAtEnd.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [events, activity.value]);
  const notePlace = ({ scrollTop, clientHeight, scrollHeight }: HTMLElement) => {
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < 24;
  };
  return (
    <section class="feed" aria-label="Agent feed">
      <div class="row">
        <h3 class="grow">Agent feed</h3>
        {card.running && <span class="pulse" />}
        <span class="muted small">{capital(card.activity ?? "")}</span>
      </div>
      <div
        ref={scroller}
        class="feed-lines"
        role="log"
        aria-label="What has happened"
        tabIndex={0}
        onScroll={(event) => notePlace(event.currentTarget)}
      >
        {events.map((event) => (
          <Entry key={event.seq} event={event} />
        ))}
      </div>
      {!inPast.value && card.stage !== "closed" && <Message card={card} />}
    </section>
  );
}
