import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";

import type { Card } from "../api/card";
import { inPast } from "../state/route";
import { label } from "../text/format";
import type { Piece } from "../text/highlight";
import { Pieces } from "../text/Markdown";
import { CommentBox } from "./CommentBox";
import { colour, type Hunk, type Line, pairsOf } from "./diff";
import { isOn, putComment, reviewOf, whereIs } from "./draft";
import { SeverityChip } from "./Findings";

export type Layout = "unified" | "split";

const signs = { insert: "+", delete: "−", normal: "" };

interface LineProps {
  card: number;
  path: string;
  line: Line;
  numbers: (number | undefined)[];
  pieces: Piece[];
  isTabStop: boolean;
}

function LineView({ card, path, line, numbers, pieces, isTabStop }: LineProps) {
  const comment = () => {
    const written = reviewOf(card).value.comments.find((one) => isOn(one, path, line));
    if (!inPast.value)
      putComment(card, { path, line, text: written?.text ?? "", isBeingWritten: true });
  };
  return (
    <div class={`line ${line.kind}`}>
      <button
        type="button"
        class="gutter"
        data-line={line.after}
        aria-label={`Comment on ${whereIs({ path, line })}`}
        tabIndex={isTabStop ? 0 : -1}
        onClick={comment}
      >
        {numbers.map((number) => (
          <span data-number={number} />
        ))}
      </button>
      <span class="sign">{signs[line.kind]}</span>
      <code>
        <Pieces pieces={pieces} />
      </code>
    </div>
  );
}

/** What the reviewer, the checks and the person have to say about a line. */
function Remarks({ card, path, line }: { card: Card; path: string; line: Line }) {
  const isHere = (place: { file?: string | null; line?: number | null }) =>
    place.file === path && !!place.line && place.line === line.after;
  const { gaps = [], warnings = [], evidence } = card.verification ?? {};
  // Computed, so that typing one comment does not draw every other line again.
  const comment = useComputed(() =>
    reviewOf(card.id).value.comments.find((one) => isOn(one, path, line)),
  ).value;
  return (
    <>
      {card.findings?.filter(isHere).map((finding) => (
        <p class="remark row">
          <SeverityChip finding={finding} /> {finding.title}
        </p>
      ))}
      {[...gaps, ...warnings].filter(isHere).map((gap) => (
        <p class="remark row">
          <span class="chip attention">{label(gap.kind)}</span> {gap.reason}
        </p>
      ))}
      {evidence?.survivors?.filter(isHere).map((survivor) => (
        <p class="remark row">
          <span class="chip">Mutant</span> No test noticed: {survivor.change}
        </p>
      ))}
      {comment && !inPast.value && <CommentBox card={card.id} comment={comment} />}
    </>
  );
}

interface Props {
  card: Card;
  path: string;
  hunk: Hunk;
  layout: Layout;
  isFirst: boolean;
}

export function HunkView({ card, path, hunk, layout, isFirst }: Props) {
  const pieces = useMemo(() => colour(hunk, path), [hunk, path]);
  const draw = (line: Line | undefined, numbers: (number | undefined)[]) =>
    line ? (
      <LineView
        card={card.id}
        path={path}
        line={line}
        numbers={numbers}
        pieces={pieces.get(line) ?? []}
        isTabStop={isFirst && line === hunk.lines[0]}
      />
    ) : (
      <div class="line absent" />
    );
  const remarks = (line?: Line) =>
    line && (
      <Remarks
        key={`${line.before} ${line.after} ${line.text}`}
        card={card}
        path={path}
        line={line}
      />
    );
  return (
    <div class="hunk">
      <p class="hunk-head">{hunk.header}</p>
      {layout === "unified"
        ? hunk.lines.map((line) => [draw(line, [line.before, line.after]), remarks(line)])
        : pairsOf(hunk.lines).map(([before, after]) => [
            <div class="pair">
              {draw(before, [before?.before])}
              {draw(after, [after?.after])}
            </div>,
            before !== after && remarks(before),
            remarks(after),
          ])}
    </div>
  );
}
