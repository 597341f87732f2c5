import { Ban, ChevronsLeft, Lightbulb, Plus } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";

import { openCapture } from "../capture/Capture";
import { inPast } from "../state/route";
import { label } from "../text/format";
import { Sentence } from "../text/Sentence";
import { IconButton } from "../ui/controls";
import { StageDot } from "../ui/parts";
import { useWindowed } from "../ui/windowed";
import { dragged, useDropTarget } from "./dragging";
import { wantedFocus } from "./focus";
import { type Lane, type Row, rowsByLane, showsBacklog } from "./lanes";
import { Tile } from "./Tile";

export function BacklogRail() {
  return (
    <button type="button" class="rail" aria-expanded={false} onClick={() => showsBacklog.set(true)}>
      <Lightbulb size={15} aria-hidden />
      <span>Backlog</span>
      <span class="muted">{rowsByLane.value.get("backlog")?.length}</span>
    </button>
  );
}

function Head({ lane, rows }: { lane: Lane; rows: Row[] }) {
  const isIdea = lane === "backlog";
  return (
    <div class="column-head">
      <StageDot stage={lane} />
      <h2>{label(lane)}</h2>
      <span class="muted grow">
        {rows.filter((row) => !row.isStacked).length.toLocaleString("en")}
      </span>
      {isIdea && !inPast.value && (
        <IconButton icon={Plus} label="New idea" onClick={() => openCapture({ isIdea })} />
      )}
      {isIdea && showsBacklog.value && (
        <IconButton
          icon={ChevronsLeft}
          label="Fold the backlog"
          onClick={() => showsBacklog.set(false)}
        />
      )}
    </div>
  );
}

function Tiles({ lane, rows }: { lane: Lane; rows: Row[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useWindowed(scroller, rows);
  const wanted = wantedFocus.value;

  useEffect(() => {
    if (!wanted || (wanted.lane ?? lane) !== lane) return;
    const index = rows.findIndex((row) => row.card.id === wanted.id);
    if (index < 0) return;
    const link = scroller.current?.querySelector<HTMLElement>(`[data-card="${wanted.id}"] a`);
    if (!link) return list.scrollToIndex(index);
    link.focus();
    wantedFocus.value = null;
  });

  // Tab stops once in each column, and the arrow keys go on from there.
  const firstInView = list.range?.startIndex ?? 0;
  const items = list.getVirtualItems();
  return (
    <div class="column-body" ref={scroller}>
      <ul style={{ height: list.getTotalSize() }}>
        {items.map(({ index, key, start }) => (
          <li
            key={key}
            ref={list.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={rows.length}
            style={{ top: start }}
          >
            {rows[index] && <Tile {...rows[index]} isTabStop={index === firstInView} />}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Column({ lane }: { lane: Lane }) {
  const element = useRef<HTMLElement>(null);
  const isOver = useDropTarget(element, lane);
  const rows = rowsByLane.value.get(lane) ?? [];
  const isHome = dragged.value?.card.stage === lane;
  const move = isHome ? undefined : dragged.value?.moves.find(({ to }) => to === lane);
  return (
    <section
      ref={element}
      class="column"
      aria-label={label(lane)}
      // Under the slider, columns that changed their width would make the whole board jump.
      data-narrow={rows.length === 0 && !inPast.value}
      data-over={isOver}
      data-drop={move && (move.refusal ? "refused" : "allowed")}
    >
      <Head lane={lane} rows={rows} />
      <Tiles lane={lane} rows={rows} />
      {move?.refusal && isOver && (
        <p class="refusal">
          <Ban size={15} aria-hidden /> <Sentence text={move.refusal.message} />
        </p>
      )}
    </section>
  );
}
