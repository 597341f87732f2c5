import { ChevronDown, ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";

import type { Card } from "../api/card";
import { Check } from "../ui/controls";
import type { FileDiff } from "./diff";
import { Stat, viewedOf } from "./FileList";
import { HunkView, type Layout } from "./HunkView";

interface Props {
  card: Card;
  file: FileDiff;
  layout: Layout;
  startsOpen: boolean;
}

/** Tab stops once in a file, and the arrow keys go from line to line. */
function stepThroughLines(event: KeyboardEvent): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const lines = [...document.querySelectorAll<HTMLElement>(".gutter")];
  const index = lines.indexOf(event.target as HTMLElement);
  if (!step || index < 0) return;
  event.preventDefault();
  lines[index + step]?.focus();
}

export function FileView({ card, file, layout, startsOpen }: Props) {
  const viewed = viewedOf(card.id);
  const isViewed = viewed.value[file.path] === file.revision;
  const [choice, setOpen] = useState<boolean>();
  const isOpen = choice ?? (startsOpen && !isViewed);
  const hasOneSide = file.notes.includes("new") || file.notes.includes("deleted");
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const mark = (seen: boolean) => {
    viewed.set({ ...viewed.value, [file.path]: seen ? file.revision : "" });
    setOpen(!seen);
  };
  return (
    <div
      class="file"
      role="group"
      aria-label={file.path}
      data-path={file.path}
      onKeyDown={stepThroughLines}
    >
      <div class="file-head">
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Chevron size={15} aria-hidden /> <span class="clipped">{file.path}</span>
        </button>
        {file.notes.map((note) => (
          <span class="chip">{note}</span>
        ))}
        <Stat {...file} />
        <span class="grow" />
        <Check checked={isViewed} onToggle={mark}>
          Viewed
        </Check>
      </div>
      {isOpen && file.hunks.length === 0 && <p class="hunk-head">No lines to show.</p>}
      {isOpen &&
        file.hunks.map((hunk, index) => (
          <HunkView
            card={card}
            path={file.path}
            hunk={hunk}
            layout={hasOneSide ? "unified" : layout}
            isFirst={index === 0}
          />
        ))}
    </div>
  );
}
