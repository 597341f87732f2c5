import { useComputed } from "@preact/signals";
import { ChevronDown, ChevronRight } from "lucide-preact";
import type { RefObject } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";

import type { Card } from "../api/card";
import { count } from "../text/format";
import { Check } from "../ui/controls";
import type { FileDiff } from "./diff";
import { Stat, viewedOf } from "./FileList";
import { HunkView, type Layout } from "./HunkView";
import { scrollTo, target } from "./Place";
import { remarksAt, Reviewed } from "./Remarks";

/** A file with more lines starts folded. */
const mostUnfolded = 1000;
/** The lines that are drawn at once. Later files are drawn as the reader nears them. */
const drawnAtOnce = 100;
const lineHeight = 20;
const headHeight = 33;

const lengthOf = ({ hunks }: FileDiff) => hunks.reduce((sum, hunk) => sum + hunk.lines.length, 0);

/** Tab stops once in a file, and the arrow keys go from line to line. */
function stepThroughLines(event: KeyboardEvent): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  const lines = [...document.querySelectorAll<HTMLElement>("button.gutter")];
  const index = lines.indexOf(event.target as HTMLElement);
  if (index < 0) return;
  event.preventDefault();
  lines[index + step]?.focus();
}

function useHasComeNear(element: RefObject<HTMLElement>, isNearAtFirst: boolean) {
  const [hasCome, setHasCome] = useState(isNearAtFirst);
  useEffect(() => {
    if (hasCome || !element.current) return;
    const watch = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setHasCome(true),
      { root: element.current.closest(".review-main"), rootMargin: "800px 0px" },
    );
    watch.observe(element.current);
    return () => watch.disconnect();
  }, [hasCome]);
  return [hasCome, setHasCome] as const;
}

function whyNoLines({ isBinary, state, formerPath }: FileDiff): string {
  if (isBinary) return "A binary file, whose content is not shown.";
  if (state !== "changed") return "An empty file.";
  return formerPath ? "Renamed, with the same content." : "Only its mode has changed.";
}

function Body({ file, layout }: { file: FileDiff; layout: Layout }) {
  return (
    <>
      {(file.isBinary || file.hunks.length === 0) && <p class="hunk-head">{whyNoLines(file)}</p>}
      {file.hunks.map((hunk) => (
        <HunkView file={file} hunk={hunk} layout={file.state === "changed" ? layout : "unified"} />
      ))}
    </>
  );
}

/** So that a folded file does not hide them. */
function RemarkCounts({ card, path }: { card: Card; path: string }) {
  const { findings, survivors } = remarksAt(card, (place) => place.file === path);
  return (
    <>
      {findings.length > 0 && (
        <span class="chip attention">{count(findings.length, "finding")}</span>
      )}
      {survivors.length > 0 && (
        <span class="chip attention">{count(survivors.length, "mutant")}</span>
      )}
    </>
  );
}

interface Props {
  file: FileDiff;
  layout: Layout;
  isAmongFirst: boolean;
  isNewSinceReview: boolean;
}

function FileView({ file, layout, isAmongFirst, isNewSinceReview }: Props) {
  const card = useContext(Reviewed)?.card;
  const section = useRef<HTMLDivElement>(null);
  const viewed = viewedOf(card?.id ?? 0);
  const isViewed = useComputed(() => viewed.value[file.path]).value === file.revision;
  const [choice, setOpen] = useState<boolean>();
  const [isDrawn, setDrawn] = useHasComeNear(section, isAmongFirst);
  const isOpen = choice ?? (lengthOf(file) <= mostUnfolded && !isViewed);

  const wanted = useComputed(() => card && target.value?.file === file.path && target.value).value;
  useEffect(() => {
    if (!wanted || !section.current) return;
    setOpen(true);
    setDrawn(true);
    if (!isOpen || !isDrawn) return;
    scrollTo(wanted, section.current);
    target.value = null;
  }, [wanted, isOpen, isDrawn]);

  const mark = (seen: boolean) => {
    viewed.set({ ...viewed.value, [file.path]: seen ? file.revision : "" });
    setOpen(!seen);
  };
  const height = isOpen ? (lengthOf(file) + file.hunks.length) * lineHeight : 0;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <div
      ref={section}
      class="file"
      style={{ containIntrinsicHeight: `auto ${height + headHeight}px` }}
      role="group"
      aria-label={file.path}
      onKeyDown={stepThroughLines}
    >
      <div class="file-head">
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Chevron size={15} aria-hidden /> <span class="clipped">{file.path}</span>
        </button>
        {file.notes.map((note) => (
          <span class="chip">{note}</span>
        ))}
        {isNewSinceReview && <span class="chip accent">changed since your review</span>}
        {card && <RemarkCounts card={card} path={file.path} />}
        <Stat {...file} />
        {card && (
          <Check checked={isViewed} onToggle={mark}>
            Viewed
          </Check>
        )}
      </div>
      {isOpen && isDrawn && <Body file={file} layout={layout} />}
      {isOpen && !isDrawn && <div style={{ height }} />}
    </div>
  );
}

interface FilesProps {
  files: FileDiff[];
  layout: Layout;
  newSinceReview?: FileDiff[];
}

export function Files({ files, layout, newSinceReview = [] }: FilesProps) {
  const changed = new Set(newSinceReview.map(({ path }) => path));
  let above = 0;
  const views = files.map((file) => {
    const isAmongFirst = above < drawnAtOnce;
    above += lengthOf(file) + 1;
    return (
      <FileView
        key={file.path}
        file={file}
        layout={layout}
        isAmongFirst={isAmongFirst}
        isNewSinceReview={changed.has(file.path)}
      />
    );
  });
  return <div class="files">{views}</div>;
}
