import { ChevronLeft, ChevronRight, Download, GitFork, History } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";

import type { LogEvent } from "../api/replies";
import { openDialog } from "../state/dialog";
import { lastSeq } from "../state/live";
import { at, cardLink, go, inPast, page, rewind } from "../state/route";
import { actorOf, detailOf } from "../text/events";
import { moment } from "../text/format";
import { Button, IconButton } from "../ui/controls";
import { AuditDialog } from "./AuditDialog";
import { ForkDialog } from "./ForkDialog";
import { useTrack } from "./track";

export function toggleTravel(): void {
  if (page.value.view === "settings") go({ view: "board" });
  rewind(inPast.value ? null : lastSeq.value);
}

function UnderCursor({ event }: { event?: LogEvent }) {
  return (
    <p class="clipped grow" role="status" aria-label="Event under the cursor">
      {event && (
        <>
          <time class="muted" dateTime={event.time}>
            {moment(event.time)}
          </time>{" "}
          {event.card && <a href={cardLink(event.card)}>#{event.card}</a>}{" "}
          <strong>{event.sentence.text}</strong>{" "}
          <span class="muted">{[actorOf(event), detailOf(event)].filter(Boolean).join(" · ")}</span>
        </>
      )}
    </p>
  );
}

export function TimeBar() {
  const seq = at.value ?? 0;
  const open = page.value.view === "card" ? page.value.id : null;
  const { position, length, event, seqAt } = useTrack(open, seq);
  const slider = useRef<HTMLInputElement>(null);
  useEffect(() => slider.current?.focus(), []);

  const stepTo = (to: number) => to >= 1 && to <= length && rewind(seqAt(to));
  const forked = open ?? event?.card;
  return (
    <section class="time-bar" aria-label="Time travel">
      <div class="row">
        <span class="chip past">
          <History size={12} aria-hidden /> {open === null ? "Board" : `#${open}`} at event{" "}
          {seq.toLocaleString("en")}
          <span class="wide-only">, read-only</span>
        </span>
        <UnderCursor event={event} />
        <Button
          tone="quiet"
          icon={GitFork}
          disabled={!forked}
          onClick={() => forked && openDialog(<ForkDialog card={forked} seq={seq} />)}
        >
          <span class="wide-only">Fork from here</span>
        </Button>
        <Button
          tone="quiet"
          icon={Download}
          onClick={() => openDialog(<AuditDialog card={open} />)}
        >
          <span class="wide-only">Audit</span>
        </Button>
        <Button onClick={() => rewind(null)}>Back to now</Button>
      </div>
      <div class="row">
        <IconButton
          icon={ChevronLeft}
          label="Step back"
          repeats
          onClick={() => stepTo(position - 1)}
        />
        <input
          ref={slider}
          type="range"
          aria-label="Point in time"
          aria-valuetext={`Event ${seq}`}
          min={1}
          max={length}
          value={position}
          style={{ "--share": `${(100 * (position - 1)) / Math.max(1, length - 1)}%` }}
          onInput={({ currentTarget }) => stepTo(currentTarget.valueAsNumber)}
        />
        <IconButton
          icon={ChevronRight}
          label="Step forward"
          repeats
          onClick={() => stepTo(position + 1)}
        />
      </div>
    </section>
  );
}
